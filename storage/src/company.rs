//! What a company keeps between runs: its preferences, its uploaded books and who has which lever.

use jiff::Timestamp;
use wco_ledger::{CompanyId, SourceFile};
use wco_report::{Assignment, Preferences, UploadedFile, UserName};

use crate::blob::Blob;
use crate::database::{Row, Value, sql};
use crate::{Store, StoreError, compute};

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

    /// In one step. A file replaces any of its name.
    pub async fn change_uploads(
        &self,
        company: &CompanyId,
        added: &[SourceFile],
        removed: &[String],
        by: &UserName,
        at: Timestamp,
    ) -> Result<(), StoreError> {
        self.located(async {
            let blobs: Vec<_> = compute(|| added.iter().map(|file| Blob::new(&file.bytes)).collect());
            let mut statements = self.insert_new_blobs(company, &blobs.iter().collect::<Vec<_>>()).await?;
            for name in removed {
                statements.push(sql!("DELETE FROM uploads WHERE company_id = $1 AND name = $2", company, name));
            }
            for (file, blob) in added.iter().zip(&blobs) {
                statements.push(sql!(
                    "INSERT INTO uploads (company_id, name, hash, user_name, created_at) VALUES ($1, $2, $3, $4, $5)
                     ON CONFLICT (company_id, name)
                     DO UPDATE SET hash = excluded.hash, user_name = excluded.user_name, created_at = excluded.created_at",
                    company,
                    &file.name,
                    &blob.hash,
                    by,
                    at,
                ));
            }
            self.database.write(statements).await
        })
        .await
    }

    /// By name.
    pub async fn uploads(&self, company: &CompanyId) -> Result<Vec<UploadedFile>, StoreError> {
        let all = sql!(
            "SELECT name, plain_bytes, user_name, created_at FROM uploads JOIN blobs USING (company_id, hash)
             WHERE company_id = $1 ORDER BY name",
            company
        );
        self.list(all, |row| {
            Ok(UploadedFile { name: row.take()?, bytes: row.take()?, by: row.take()?, at: row.take()? })
        })
        .await
    }

    /// By name, or only the one so named.
    pub async fn uploaded_files(
        &self,
        company: &CompanyId,
        only: Option<&str>,
    ) -> Result<Vec<SourceFile>, StoreError> {
        let listing = sql!(
            "SELECT name, hash FROM uploads WHERE company_id = $1 AND name = coalesce($2, name) ORDER BY name",
            company,
            only
        );
        self.located(self.files(company, listing, "the uploaded books")).await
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
