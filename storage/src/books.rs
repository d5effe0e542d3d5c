//! A run's books as it read them, in MessagePack with the fields' names.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use wco_ledger::{Books, CompanyId};
use wco_report::RunId;

use crate::blob::Blob;
use crate::database::{Statement, sql};
use crate::part::Packer;
use crate::{Problem, Store, StoreError, compute};

/// A field that is added with a default needs no new format. Any other change does, with a step from the last.
/// Format 1 has every amount as text, which is still read.
const FORMAT: u32 = 2;

/// Compressed at once, so that books can be kept as they were read while a run goes on to add to them.
pub struct PackedBooks(pub(crate) Blob<'static>);

impl PackedBooks {
    pub fn of(books: &Books) -> io::Result<PackedBooks> {
        let mut packer = Packer::new()?;
        rmp_serde::encode::write_named(&mut packer, books).map_err(io::Error::other)?;
        Ok(PackedBooks(Blob::of_parts(packer.finish()?)))
    }

    /// As zstd frames, which [`PackedBooks::read`] takes back.
    pub fn write(&self, mut to: impl Write) -> io::Result<()> {
        let mut compressor = crate::part::compressor()?;
        self.0.parts.iter().try_for_each(|part| to.write_all(&part.packed(&mut compressor)?))
    }

    pub fn read(from: impl Read) -> io::Result<PackedBooks> {
        let mut packer = Packer::new()?;
        zstd::stream::copy_decode(from, &mut packer)?;
        Ok(PackedBooks(Blob::of_parts(packer.finish()?)))
    }

    /// Two processes may convert one old run at once, hence `DO NOTHING`.
    pub(crate) fn insert(&self, company: &CompanyId, run: RunId) -> Statement {
        sql!(
            "INSERT INTO run_books (company_id, run_id, format, hash) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            company,
            run,
            FORMAT,
            &self.0.hash,
        )
    }
}

impl Store {
    /// None if there is no such run, or if it has only its files.
    pub async fn books(&self, company: &CompanyId, run: RunId) -> Result<Option<Books>, StoreError> {
        self.part_of_books(company, run).await
    }

    /// As a type that has only some of the books' fields, which is quicker to read.
    pub async fn part_of_books<T: DeserializeOwned>(
        &self,
        company: &CompanyId,
        run: RunId,
    ) -> Result<Option<T>, StoreError> {
        let find =
            sql!("SELECT format, hash FROM run_books WHERE company_id = $1 AND run_id = $2", company, run);
        let what = format!("the books of run {run}");
        self.located(async {
            let Some(mut row) = self.database.query(find).await?.pop() else { return Ok(None) };
            let format: u32 = row.take()?;
            if format > FORMAT {
                return Err(Problem::Unreadable(format!("{what}: a later version of wco stored them")));
            }
            let bytes = self.blob(company, &row.take::<String>()?, &what).await?;
            compute(|| rmp_serde::from_slice(&bytes))
                .map_err(|error| Problem::Unreadable(format!("{what}: {error}")))
        })
        .await
    }

    /// For a run that has only its files. Books that it has already are never replaced.
    pub async fn add_books(
        &self,
        company: &CompanyId,
        run: RunId,
        books: &PackedBooks,
    ) -> Result<(), StoreError> {
        self.located(async {
            let mut statements = self.insert_new_blobs(company, &[&books.0]).await?;
            statements.push(books.insert(company, run));
            self.database.write(statements).await
        })
        .await
    }
}
