//! The treasury desk's log. A decision is stored only on top of the very log that it was made from.

use std::time::Duration;

use wco_ledger::CompanyId;
use wco_report::treasury::Verified;
use wco_treasury::{Desk, Error, Link};

use crate::database::sql;
use crate::{Problem, Store, StoreError};

/// Each loss is another writer's gain, so this many writers can go first.
const ATTEMPTS: u32 = 200;
const PAUSE: Duration = Duration::from_millis(3);

impl Store {
    /// To look at. Nothing that is done to it is kept.
    pub async fn desk(&self, company: &CompanyId) -> Result<Result<Desk, Error>, StoreError> {
        let (links, head) = self.log(company).await?;
        Ok(Desk::open(company.clone(), &links, head.as_deref()))
    }

    /// Stores what `decide` adds to the log, a refusal included. If another writer came first, it decides again.
    pub async fn at_desk<T>(
        &self,
        company: &CompanyId,
        decide: impl Fn(&mut Desk) -> Result<T, Error>,
    ) -> Result<Result<T, Error>, StoreError> {
        for attempt in 0..ATTEMPTS {
            let mut desk = match self.desk(company).await? {
                Ok(desk) => desk,
                Err(damage) => return Ok(Err(damage)),
            };
            let decision = crate::compute(|| decide(&mut desk));
            if self.append(company, desk.unsaved()).await? {
                return Ok(decision);
            }
            tokio::time::sleep(PAUSE * attempt.min(20)).await;
        }
        self.located(async { Err(Problem::Busy) }).await
    }

    pub async fn verify_log(
        &self,
        company: &CompanyId,
        kept: Option<&str>,
    ) -> Result<Result<Verified, Error>, StoreError> {
        let (links, head) = self.log(company).await?;
        Ok(wco_treasury::verify(company, &links, head.as_deref(), kept))
    }

    /// False if their place has been taken.
    async fn append(&self, company: &CompanyId, links: &[Link]) -> Result<bool, StoreError> {
        let (Some(first), Some(last)) = (links.first(), links.last()) else { return Ok(true) };
        let writer = self.located(async { getrandom::u64().map_err(Problem::failed) }).await?.to_string();
        let insert = |it: &Link| {
            sql!(
                "INSERT INTO audit_entries (company_id, number, record, hash, writer) VALUES ($1, $2, $3, $4, $5)",
                company,
                it.number,
                &it.record,
                &it.hash,
                &writer
            )
        };
        let head = sql!(
            "INSERT INTO audit_heads (company_id, hash) VALUES ($1, $2) ON CONFLICT (company_id) DO UPDATE SET hash = excluded.hash",
            company,
            &last.hash
        );
        let Err(error) = self.write(Ok(links.iter().map(insert).chain([head]).collect())).await else {
            return Ok(true);
        };
        // A write whose answer was lost may have been made all the same.
        let taken = sql!(
            "SELECT writer FROM audit_entries WHERE company_id = $1 AND number = $2",
            company,
            first.number
        );
        match self.located(self.first::<String>(taken)).await? {
            Some(theirs) => Ok(theirs == writer),
            None => Err(error),
        }
    }

    /// With its head, which one query reads as of the same moment.
    async fn log(&self, company: &CompanyId) -> Result<(Vec<Link>, Option<String>), StoreError> {
        let all = sql!(
            "SELECT number, record, hash FROM audit_entries WHERE company_id = $1
             UNION ALL SELECT 0, '', hash FROM audit_heads WHERE company_id = $1 ORDER BY 1",
            company
        );
        let mut links = self
            .list(all, |row| Ok(Link { number: row.take()?, record: row.take()?, hash: row.take()? }))
            .await?;
        let head = links
            .first()
            .is_some_and(|it| it.record.is_empty() && it.number == 0)
            .then(|| links.remove(0).hash);
        Ok((links, head))
    }
}
