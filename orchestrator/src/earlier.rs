//! What the store adds to books: people's overrides, and the earlier books from which a payment history is inferred.

use std::sync::Arc;

use uuid::Uuid;
use wco_forecast::{LONGEST_GAP_DAYS, lacks_history};
use wco_ingest::Options;
use wco_ledger::{Books, Finding, FindingCode, Snapshot};
use wco_report::RunId;
use wco_storage::{Store, StoredBooks};

use crate::{Environment, Error};

const MOST_SNAPSHOTS: usize = 52;
/// Payments are learned by the week, so daily books would only shorten the history.
const SHORTEST_GAP_DAYS: i32 = 5;
/// Of their files together, which are all read again on each run.
const MOST_BYTES: usize = 200_000_000;

/// Only runs and overrides from before `run` count, so a stored run is always worked out again to the same figures.
/// Books that no longer open cost only the inference, and a finding says so.
#[tracing::instrument(name = "read earlier books", skip_all, fields(kind = "CHAIN"))]
pub(crate) async fn recall(mut books: Books, store: Option<&Store>, run: RunId) -> Arc<Books> {
    if let Some(store) = store.filter(|_| lacks_history(&books)) {
        match snapshots(&books, store, run).await {
            Ok(earlier) => books.add_earlier(earlier),
            Err(error) => {
                let message =
                    format!("Earlier books could not be read, so no payment is inferred from them. {error}");
                books.findings.push(Finding::warning(FindingCode::EarlierBooksUnread, message));
            }
        }
    }
    if let Some(store) = store {
        match store.entries(&books.settings.id, Some(run)).await {
            Ok(overrides) => wco_forecast::apply_overrides(&mut books, overrides),
            Err(error) => books.findings.push(Finding::error(
                FindingCode::OverridesUnread,
                format!("The forecast leaves out any promises, holds and other overrides. {error}"),
            )),
        }
    }
    Arc::new(books)
}

/// For work that is not stored, which comes after every run so far.
pub(crate) async fn recall_all(books: Books, environment: &Environment) -> Arc<Books> {
    recall(books, environment.open_store().await.ok().as_ref(), RunId(Uuid::now_v7())).await
}

/// The oldest first.
async fn snapshots(books: &Books, store: &Store, run: RunId) -> Result<Vec<Arc<Snapshot>>, Error> {
    let (company, mut found, mut next, mut bytes) = (&books.settings.id, Vec::new(), books.as_of, 0);
    for (earlier, as_of) in store.earlier_runs(company, run, books.as_of, books.currency()).await? {
        if found.len() == MOST_SNAPSHOTS || next - as_of > LONGEST_GAP_DAYS || bytes > MOST_BYTES {
            break;
        }
        if next - as_of < SHORTEST_GAP_DAYS {
            continue;
        }
        let Some(stored) = store.books(company, earlier).await? else { continue };
        bytes += stored.files.iter().map(|file| file.bytes.len()).sum::<usize>();
        let then = reread(&stored)?;
        // Read at another day than their own, books do not show what was open on it.
        if then.findings.iter().all(|finding| finding.code != FindingCode::AsOfDiffers) {
            found.push(Arc::new(Snapshot::of(then)));
            next = as_of;
        }
    }
    found.reverse();
    Ok(found)
}

/// As their run read them.
pub(crate) fn reread(stored: &StoredBooks) -> Result<Books, Error> {
    let options =
        Options { as_of: Some(stored.as_of), today: stored.as_of, skip_bad_rows: stored.skip_bad_rows };
    let mut books = wco_ingest::parse(&stored.files, &options)?;
    books.settings.id = stored.company.clone();
    Ok(books)
}
