//! A run's books as it read them, in MessagePack with the fields' names.

use std::io::{self, Read, Write};
use std::sync::Arc;

use serde::Deserialize;
use wco_ledger::{Books, CompanyId, Finding, Ledger, Snapshot};
use wco_report::RunId;

use crate::blob::Blob;
use crate::database::{Statement, sql};
use crate::{Problem, Store, StoreError, part};

/// A field that is added with a default needs no new format. Any other change does, with a step from the last.
/// Format 1 has every amount as text, which is still read.
const FORMAT: u32 = 2;

/// Compressed at once, so that books can be kept as they were read while a run goes on to add to them.
pub struct PackedBooks(pub(crate) Blob<'static>);

impl PackedBooks {
    pub fn of(books: &Books) -> io::Result<PackedBooks> {
        let parts = part::pack(|feed| rmp_serde::encode::write_named(feed, books).map_err(io::Error::other))?;
        Ok(PackedBooks(Blob::of_parts(parts)))
    }

    /// As zstd frames, which [`PackedBooks::read`] takes back.
    pub fn write(&self, to: impl Write) -> io::Result<()> {
        self.0.write(to)
    }

    pub fn read(from: impl Read) -> io::Result<PackedBooks> {
        Ok(PackedBooks(Blob::of_parts(part::pack(|feed| zstd::stream::copy_decode(from, feed))?)))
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

/// What a later run learns payment times from. It reads a year of earlier books, and needs little of each.
#[derive(Deserialize)]
pub struct PastLedgers {
    pub receivables: Option<Ledger>,
    pub payables: Option<Ledger>,
    pub earlier: Vec<Arc<Snapshot>>,
    pub findings: Vec<Finding>,
}

impl From<Books> for PastLedgers {
    fn from(Books { receivables, payables, earlier, findings, .. }: Books) -> Self {
        PastLedgers { receivables, payables, earlier, findings }
    }
}

type Decoded<T> = Result<T, rmp_serde::decode::Error>;

fn whole(bytes: &[u8]) -> Decoded<Books> {
    rmp_serde::from_slice(bytes)
}

fn ledgers(bytes: &[u8]) -> Decoded<PastLedgers> {
    rmp_serde::from_slice(bytes)
}

fn statements(bytes: &[u8]) -> Decoded<Vec<wco_ledger::Statement>> {
    #[derive(Deserialize)]
    struct Part {
        statements: Vec<wco_ledger::Statement>,
    }
    rmp_serde::from_slice(bytes).map(|it: Part| it.statements)
}

impl Store {
    /// None if there is no such run, or if it has only its files.
    pub async fn books(&self, company: &CompanyId, run: RunId) -> Result<Option<Books>, StoreError> {
        self.read_books(company, run, whole).await
    }

    pub async fn past_ledgers(
        &self,
        company: &CompanyId,
        run: RunId,
    ) -> Result<Option<PastLedgers>, StoreError> {
        self.read_books(company, run, ledgers).await
    }

    pub async fn past_statements(
        &self,
        company: &CompanyId,
        run: RunId,
    ) -> Result<Option<Vec<wco_ledger::Statement>>, StoreError> {
        self.read_books(company, run, statements).await
    }

    async fn read_books<T>(
        &self,
        company: &CompanyId,
        run: RunId,
        decode: fn(&[u8]) -> Decoded<T>,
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
            self.document(company, &row.take::<String>()?, &what, decode).await.map(Some)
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
