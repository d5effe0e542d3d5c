//! Each run's trace, and the collectors that have it.

use jiff::Timestamp;
use wco_ledger::CompanyId;
use wco_report::{RunId, Trace};

use crate::blob::Blob;
use crate::database::{Row, sql};
use crate::{Store, StoreError};

impl Store {
    /// The run must be stored. A trace covers the saving of its run, so it is a step of its own.
    pub async fn save_trace(
        &self,
        company: &CompanyId,
        run: RunId,
        at: Timestamp,
        trace: &Trace,
    ) -> Result<(), StoreError> {
        self.located(async {
            let blob = Blob::json(trace)?;
            let mut statements = self.insert_new_blobs(company, &[&blob]).await?;
            statements.push(sql!(
                "INSERT INTO traces (company_id, run_id, created_at, trace_hash) VALUES ($1, $2, $3, $4)
                 ON CONFLICT DO NOTHING",
                company,
                run,
                at,
                &blob.hash,
            ));
            self.database.write(statements).await
        })
        .await
    }

    pub async fn trace(&self, company: &CompanyId, run: RunId) -> Result<Option<Trace>, StoreError> {
        let hash = sql!("SELECT trace_hash FROM traces WHERE company_id = $1 AND run_id = $2", company, run);
        self.located(async {
            let Some(hash) = self.first::<String>(hash).await? else { return Ok(None) };
            self.document(company, &hash, &format!("the trace of run {run}"), |json| {
                serde_json::from_slice(json)
            })
            .await
            .map(Some)
        })
        .await
    }

    /// The runs whose traces this collector does not have, the oldest first.
    pub async fn undelivered(&self, company: &CompanyId, collector: &str) -> Result<Vec<RunId>, StoreError> {
        let missed = sql!(
            "SELECT run_id FROM traces t WHERE company_id = $1 AND NOT EXISTS (
                 SELECT 1 FROM trace_deliveries d
                 WHERE d.company_id = t.company_id AND d.run_id = t.run_id AND d.collector = $2)
             ORDER BY created_at, run_id",
            company,
            collector,
        );
        self.list(missed, Row::take).await
    }

    pub async fn mark_delivered(
        &self,
        company: &CompanyId,
        run: RunId,
        collector: &str,
    ) -> Result<(), StoreError> {
        let insert = sql!(
            "INSERT INTO trace_deliveries (company_id, run_id, collector) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            company,
            run,
            collector,
        );
        self.write(Ok(vec![insert])).await
    }
}
