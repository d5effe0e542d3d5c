//! What is entered between runs. Entries are added and withdrawn, and never changed.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wco_ledger::{Adjustment, BankRule, CompanyId, EntryId, Override, ScheduleEntry};
use wco_report::{
    Accuracy, Comment, Exchange, ModelCall, OwnTemplate, Pack, PartyNote, RunId, SavedScenario,
    StandingTarget, Submission,
};

use crate::database::{Row, Statement, Value, sql};
use crate::{Problem, Store, StoreError};

pub trait Entry: Serialize + DeserializeOwned + Sync {
    const KIND: &'static str;
}

macro_rules! entries {
    ($($record:ty: $kind:literal,)*) => { $(impl Entry for $record { const KIND: &'static str = $kind; })* };
}

entries! {
    Override: "override",
    BankRule: "bank_rule",
    ScheduleEntry: "schedule",
    Adjustment: "adjustment",
    OwnTemplate: "template",
    StandingTarget: "target",
    SavedScenario: "scenario",
    PartyNote: "note",
    Comment: "comment",
    Accuracy: "accuracy",
    Submission: "submission",
    Pack: "pack",
    Exchange: "exchange",
}

impl Store {
    pub async fn add_entry<T: Entry>(
        &self,
        company: &CompanyId,
        id: EntryId,
        entry: &T,
    ) -> Result<(), StoreError> {
        self.write(insert(company, id, entry).map(|it| vec![it])).await
    }

    /// The oldest first. With a run, as they stood when it began.
    pub async fn entries<T: Entry>(
        &self,
        company: &CompanyId,
        at: Option<RunId>,
    ) -> Result<Vec<T>, StoreError> {
        let standing = sql!(
            "SELECT record FROM entries e WHERE company_id = $1 AND kind = $2 AND entry_id < $3 AND NOT EXISTS (
                 SELECT 1 FROM withdrawals w WHERE w.company_id = $1 AND w.entry_id = e.entry_id AND withdrawal_id < $3)
             ORDER BY entry_id",
            company,
            T::KIND,
            at.map_or_else(|| "z".to_owned(), |run| run.to_string()),
        );
        self.list(standing, Row::take_record).await
    }

    pub async fn save_exchange(
        &self,
        company: &CompanyId,
        exchange: &Exchange,
        calls: &[ModelCall],
    ) -> Result<(), StoreError> {
        let statements = || {
            let mut all =
                crate::judging::insert_calls(company, &exchange.id.0.to_string(), None, exchange.at, calls)?;
            all.push(insert(company, exchange.id, exchange)?);
            Ok(all)
        };
        self.write(statements()).await
    }

    /// The newest first.
    pub async fn exchanges(&self, company: &CompanyId, limit: usize) -> Result<Vec<Exchange>, StoreError> {
        let newest = sql!(
            "SELECT record FROM entries WHERE company_id = $1 AND kind = $2 ORDER BY entry_id DESC LIMIT $3",
            company,
            Exchange::KIND,
            limit
        );
        self.list(newest, Row::take_record).await
    }

    /// `now` is a new id, which dates the withdrawal.
    pub async fn withdraw(
        &self,
        company: &CompanyId,
        entry: EntryId,
        now: EntryId,
        by: &str,
    ) -> Result<(), StoreError> {
        self.write(Ok(vec![sql!(
            "INSERT INTO withdrawals (company_id, entry_id, withdrawal_id, user_name) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            company,
            entry.0.to_string(),
            now.0.to_string(),
            by,
        )]))
        .await
    }

    /// A run's first submission stands.
    pub async fn submit(
        &self,
        company: &CompanyId,
        submission: &Submission,
        pack: &Pack,
    ) -> Result<(), StoreError> {
        let id = EntryId(submission.run.0);
        self.write([insert(company, id, submission), insert(company, id, pack)].into_iter().collect()).await
    }

    /// None unless the run was submitted.
    pub async fn pack(&self, company: &CompanyId, run: RunId) -> Result<Option<Pack>, StoreError> {
        let one = sql!(
            "SELECT record FROM entries WHERE company_id = $1 AND kind = $2 AND entry_id = $3",
            company,
            Pack::KIND,
            run
        );
        Ok(self.list(one, Row::take_record).await?.pop())
    }

    /// Whether anything that bears on the forecast or the roadmap was entered or withdrawn after the run began.
    pub async fn has_entries_since(&self, company: &CompanyId, run: RunId) -> Result<bool, StoreError> {
        let any = sql!(
            "SELECT 1 FROM entries e WHERE company_id = $1 AND kind IN ('override', 'bank_rule', 'schedule', 'adjustment', 'scenario')
                 AND (entry_id > $2 OR EXISTS (
                     SELECT 1 FROM withdrawals w WHERE w.company_id = $1 AND w.entry_id = e.entry_id AND withdrawal_id > $2))
             LIMIT 1",
            company,
            run
        );
        Ok(!self.list(any, Row::take::<u8>).await?.is_empty())
    }

    /// It changes whenever a review might: with any run, decision or entry of a person's.
    pub async fn review_stamp(&self, company: &CompanyId) -> Result<u64, StoreError> {
        let count = sql!(
            "SELECT (SELECT count(*) FROM entries WHERE company_id = $1 AND kind NOT IN ($2, $3))
                 + (SELECT count(*) FROM withdrawals WHERE company_id = $1) + (SELECT count(*) FROM assignments WHERE company_id = $1)
                 + (SELECT count(*) FROM rulings WHERE company_id = $1) + (SELECT count(*) FROM runs WHERE company_id = $1)",
            company,
            Accuracy::KIND,
            Exchange::KIND,
        );
        Ok(self.located(self.first(count)).await?.unwrap_or_default())
    }
}

fn insert<T: Entry>(company: &CompanyId, id: EntryId, entry: &T) -> Result<Statement, Problem> {
    Ok(sql!(
        "INSERT INTO entries (company_id, kind, entry_id, record) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        company,
        T::KIND,
        id.0.to_string(),
        Value::record(entry)?,
    ))
}
