//! What a company keeps between runs: its preferences and who has which lever.

use wco_ledger::CompanyId;
use wco_report::{Assignment, Preferences};

use crate::database::{Row, Value, sql};
use crate::{Store, StoreError};

impl Store {
    /// The defaults, if none were saved.
    pub async fn preferences(&self, company: &CompanyId) -> Result<Preferences, StoreError> {
        let one = sql!("SELECT record FROM preferences WHERE company_id = $1", company);
        Ok(self.list(one, Row::take_record).await?.pop().unwrap_or_default())
    }

    /// For the schedule, which serves every company.
    pub async fn all_preferences(&self) -> Result<Vec<(CompanyId, Preferences)>, StoreError> {
        self.list(sql!("SELECT company_id, record FROM preferences"), |row| {
            Ok((row.take()?, row.take_record()?))
        })
        .await
    }

    pub async fn set_preferences(
        &self,
        company: &CompanyId,
        preferences: &Preferences,
    ) -> Result<(), StoreError> {
        let upsert = |record: Value| {
            vec![sql!(
                "INSERT INTO preferences (company_id, record) VALUES ($1, $2)
                 ON CONFLICT (company_id) DO UPDATE SET record = excluded.record",
                company,
                record
            )]
        };
        self.write(Value::record(preferences).map(upsert)).await
    }

    pub async fn assign(&self, company: &CompanyId, assignment: &Assignment) -> Result<(), StoreError> {
        let insert = |record: Value| {
            vec![sql!(
                "INSERT INTO assignments (company_id, lever_key, created_at, record) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                company,
                &assignment.key,
                assignment.at,
                record
            )]
        };
        self.write(Value::record(assignment).map(insert)).await
    }

    /// The latest on each lever.
    pub async fn assignments(&self, company: &CompanyId) -> Result<Vec<Assignment>, StoreError> {
        let latest = sql!(
            "SELECT record FROM assignments a WHERE company_id = $1 AND created_at = (
                 SELECT max(created_at) FROM assignments o WHERE o.company_id = $1 AND o.lever_key = a.lever_key)
             ORDER BY lever_key",
            company
        );
        self.list(latest, Row::take_record).await
    }
}
