//! Jobs and alerts, which any server may lease. A server looks for them across all companies.

use jiff::Timestamp;
use wco_ledger::CompanyId;
use wco_report::{Alert, Job, JobId};

use crate::database::{Row, Value, sql};
use crate::{Store, StoreError};

/// Enough that servers which race for the first still each find one.
const CANDIDATES: usize = 20;

impl Store {
    /// Does nothing if its id is known.
    pub async fn queue_job(&self, job: &Job) -> Result<(), StoreError> {
        let insert = |record: Value| {
            vec![sql!(
                "INSERT INTO jobs (company_id, job_id, due_at, attempts, free_at, record) VALUES ($1, $2, $3, 0, $3, $4)
                 ON CONFLICT DO NOTHING",
                &job.company,
                &job.id.0,
                job.due_at,
                record,
            )]
        };
        self.write(Value::record(job).map(insert)).await
    }

    /// Those that are due or whose lease has run out, the longest first, of companies with no job under way.
    pub async fn free_jobs(&self, now: Timestamp) -> Result<Vec<Job>, StoreError> {
        let free = sql!(
            "SELECT record FROM jobs j WHERE free_at <= $1 AND NOT EXISTS (
                 SELECT 1 FROM jobs o WHERE o.company_id = j.company_id AND o.attempts > 0 AND o.free_at > $1)
             ORDER BY due_at, job_id LIMIT $2",
            now,
            CANDIDATES,
        );
        self.list(free, Row::take_record).await
    }

    /// Takes it as `job`, whose attempts are one more than were seen. False if another server was first, or its
    /// holder has renewed its lease.
    pub async fn take_job(&self, job: &Job, now: Timestamp, until: Timestamp) -> Result<bool, StoreError> {
        let record = self.located(async { Value::record(job) }).await?;
        self.changed(sql!(
            "UPDATE jobs SET attempts = $3, free_at = $5, record = $6
             WHERE company_id = $1 AND job_id = $2 AND attempts + 1 = $3 AND free_at <= $4 RETURNING 1",
            &job.company,
            &job.id.0,
            job.attempts,
            now,
            until,
            record,
        ))
        .await
    }

    /// Renews the lease, or with no `until` ends the job. False if another server has taken it over.
    pub async fn update_job(&self, job: &Job, until: Option<Timestamp>) -> Result<bool, StoreError> {
        let record = self.located(async { Value::record(job) }).await?;
        self.changed(sql!(
            "UPDATE jobs SET free_at = $4, record = $5
             WHERE company_id = $1 AND job_id = $2 AND attempts = $3 AND free_at IS NOT NULL RETURNING 1",
            &job.company,
            &job.id.0,
            job.attempts,
            until,
            record,
        ))
        .await
    }

    pub async fn job(&self, company: &CompanyId, id: &JobId) -> Result<Option<Job>, StoreError> {
        let one = sql!("SELECT record FROM jobs WHERE company_id = $1 AND job_id = $2", company, &id.0);
        Ok(self.list(one, Row::take_record).await?.pop())
    }

    /// The newest first.
    pub async fn jobs(&self, company: &CompanyId, limit: usize) -> Result<Vec<Job>, StoreError> {
        let newest = sql!(
            "SELECT record FROM jobs WHERE company_id = $1 ORDER BY due_at DESC, job_id LIMIT $2",
            company,
            limit
        );
        self.list(newest, Row::take_record).await
    }

    /// Leaves out any whose id is known.
    pub async fn queue_alerts(&self, alerts: &[Alert]) -> Result<(), StoreError> {
        let insert = |alert: &Alert| {
            Ok(sql!(
                "INSERT INTO alerts (company_id, alert_id, created_at, attempts, free_at, record) VALUES ($1, $2, $3, 0, $3, $4)
                 ON CONFLICT DO NOTHING",
                &alert.company,
                &alert.id,
                alert.created_at,
                Value::record(alert)?,
            ))
        };
        self.write(alerts.iter().map(insert).collect()).await
    }

    pub async fn free_alerts(&self, now: Timestamp) -> Result<Vec<Alert>, StoreError> {
        let free =
            sql!("SELECT record FROM alerts WHERE free_at <= $1 ORDER BY free_at LIMIT $2", now, CANDIDATES);
        self.list(free, Row::take_record).await
    }

    /// If it still has `seen` attempts. With no `free_at` it is never tried again.
    pub async fn update_alert(
        &self,
        alert: &Alert,
        seen: u32,
        free_at: Option<Timestamp>,
    ) -> Result<bool, StoreError> {
        let record = self.located(async { Value::record(alert) }).await?;
        self.changed(sql!(
            "UPDATE alerts SET attempts = $4, free_at = $5, record = $6
             WHERE company_id = $1 AND alert_id = $2 AND attempts = $3 AND free_at IS NOT NULL RETURNING 1",
            &alert.company,
            &alert.id,
            seen,
            alert.attempts,
            free_at,
            record,
        ))
        .await
    }

    /// The newest first.
    pub async fn alerts(&self, company: &CompanyId, limit: usize) -> Result<Vec<Alert>, StoreError> {
        let newest = sql!(
            "SELECT record FROM alerts WHERE company_id = $1 ORDER BY created_at DESC, alert_id LIMIT $2",
            company,
            limit
        );
        self.list(newest, Row::take_record).await
    }
}
