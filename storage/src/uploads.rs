//! A company's uploaded books, and the log of changes that keeps whatever they replaced.

use jiff::Timestamp;
use wco_ledger::{CompanyId, SourceFile};
use wco_report::{ChangeNumber, ContentId, UploadChange, UploadedFile, UserName};

use crate::blob::Blob;
use crate::database::{Row, Value, sql};
use crate::{Problem, Store, StoreError, compute};

pub struct NewChange<'a> {
    /// One more than the last change before the uploads were read.
    pub number: ChangeNumber,
    pub by: &'a UserName,
    pub at: Timestamp,
    pub summary: String,
    pub new: Vec<&'a SourceFile>,
    /// Files that the store holds already, under the names that they are to have.
    pub restored: Vec<UploadedFile>,
    pub set_aside: Vec<UploadedFile>,
}

impl Store {
    /// In one step. False, with nothing done, if another change has taken its number.
    pub async fn change_uploads(&self, company: &CompanyId, new: NewChange<'_>) -> Result<bool, StoreError> {
        let NewChange { number, by, at, summary, new, restored, set_aside } = new;
        let blobs: Vec<_> = compute(|| new.iter().map(|file| Blob::new(&file.bytes)).collect());
        let added = new.iter().zip(&blobs).map(|(file, blob)| UploadedFile {
            name: file.name.clone(),
            bytes: file.bytes.len() as u64,
            by: by.clone(),
            at,
            content: ContentId(blob.hash.clone()),
        });
        let added = added.chain(restored).collect();
        let change = UploadChange { number, by: by.clone(), at, summary, added, set_aside };
        let Err(error) = self.located(self.write_change(company, &change, &blobs)).await else {
            return Ok(true);
        };
        // The write may have been done, and only its answer lost.
        self.upload_change(company, number).await?.map(|found| found == change).ok_or(error)
    }

    async fn write_change(
        &self,
        company: &CompanyId,
        change: &UploadChange,
        blobs: &[Blob<'_>],
    ) -> Result<(), Problem> {
        let mut statements = vec![sql!(
            "INSERT INTO upload_changes (company_id, number, record) VALUES ($1, $2, $3)",
            company,
            change.number.0,
            Value::record(change)?
        )];
        statements.extend(self.insert_new_blobs(company, &blobs.iter().collect::<Vec<_>>()).await?);
        statements.extend(change.set_aside.iter().map(|file| {
            sql!("DELETE FROM uploads WHERE company_id = $1 AND name = $2", company, &file.name)
        }));
        statements.extend(change.added.iter().map(|file| {
            sql!(
                "INSERT INTO uploads (company_id, name, hash, user_name, created_at) VALUES ($1, $2, $3, $4, $5)",
                company,
                &file.name,
                &file.content.0,
                &file.by,
                file.at,
            )
        }));
        self.database.write(statements).await
    }

    /// The newest first.
    pub async fn upload_changes(
        &self,
        company: &CompanyId,
        most: usize,
    ) -> Result<Vec<UploadChange>, StoreError> {
        let newest = sql!(
            "SELECT record FROM upload_changes WHERE company_id = $1 ORDER BY number DESC LIMIT $2",
            company,
            most
        );
        self.list(newest, Row::take_record).await
    }

    pub async fn upload_change(
        &self,
        company: &CompanyId,
        number: ChangeNumber,
    ) -> Result<Option<UploadChange>, StoreError> {
        let one = sql!(
            "SELECT record FROM upload_changes WHERE company_id = $1 AND number = $2",
            company,
            number.0
        );
        Ok(self.list(one, Row::take_record).await?.pop())
    }

    /// Those in use, by name.
    pub async fn uploads(&self, company: &CompanyId) -> Result<Vec<UploadedFile>, StoreError> {
        let all = sql!(
            "SELECT name, plain_bytes, user_name, created_at, hash FROM uploads JOIN blobs USING (company_id, hash)
             WHERE company_id = $1 ORDER BY name",
            company
        );
        self.list(all, |row| {
            Ok(UploadedFile {
                name: row.take()?,
                bytes: row.take()?,
                by: row.take()?,
                at: row.take()?,
                content: row.take()?,
            })
        })
        .await
    }

    /// Whether they are in use or set aside.
    pub async fn uploaded_files(
        &self,
        company: &CompanyId,
        listing: &[UploadedFile],
    ) -> Result<Vec<SourceFile>, StoreError> {
        let mut files = Vec::new();
        for UploadedFile { name, content, .. } in listing {
            let what = format!("{name} of the uploaded books");
            let bytes = self.located(self.blob(company, &content.0, &what)).await?;
            files.push(SourceFile { name: name.clone(), bytes });
        }
        Ok(files)
    }
}
