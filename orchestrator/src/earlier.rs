//! What the store adds to books: what people have entered, earlier statements, and the earlier books from which a
//! payment history is inferred.

use std::sync::Arc;

use uuid::Uuid;
use wco_forecast::{apply_overrides, join_statements, lacks_history, statements_reach};
use wco_ledger::{Books, Date, Finding, FindingCode, Snapshot};
use wco_report::RunId;
use wco_storage::Store;

use crate::{Environment, Error, stored_books};

const MOST_SNAPSHOTS: usize = 52;
/// Payments are learned by the week, so daily books would only shorten the history.
const SHORTEST_GAP_DAYS: i32 = 5;
/// In all of them together, which are loaded on each run.
const MOST_DOCUMENTS: usize = 3_000_000;
/// Statements of this many days show a yearly payment.
const STATEMENT_DAYS: i32 = 380;

/// Only runs and overrides from before `run` count, so a stored run is always worked out again to the same figures.
/// Books that no longer open cost only the inference, and a finding says so.
#[tracing::instrument(name = "read earlier books", skip_all, fields(kind = "CHAIN"))]
pub(crate) async fn recall(books: Books, store: Option<&Store>, run: RunId) -> Arc<Books> {
    let Some(store) = store else { return Arc::new(books) };
    with_history(with_entries(books, store, run).await, store, run).await
}

/// With the earlier statements too, against which entries are set.
pub(crate) async fn with_entries(mut books: Books, store: &Store, run: RunId) -> Arc<Books> {
    if let Err(error) = add_statements(&mut books, store, run).await {
        note_unread(&mut books, &error);
    }
    if let Err(error) = add_entries(&mut books, store, run).await {
        books.findings.push(entries_unread(&error));
    }
    Arc::new(books)
}

pub(crate) async fn with_history(mut books: Arc<Books>, store: &Store, run: RunId) -> Arc<Books> {
    if lacks_history(&books) {
        let books = Arc::make_mut(&mut books);
        if let Err(error) = add_snapshots(books, store, run).await {
            note_unread(books, &error);
        }
    }
    books
}

fn note_unread(books: &mut Books, error: &Error) {
    if books.findings.iter().all(|it| it.code != FindingCode::EarlierBooksUnread) {
        let message = format!("Earlier books could not be read, so nothing is learned from them. {error}");
        books.findings.push(Finding::warning(FindingCode::EarlierBooksUnread, message));
    }
}

pub(crate) async fn add_entries(books: &mut Books, store: &Store, run: RunId) -> Result<(), Error> {
    let company = books.settings.id.clone();
    books.rules = store.entries(&company, Some(run)).await?;
    books.schedule_entries = store.entries(&company, Some(run)).await?;
    books.adjust(store.entries(&company, Some(run)).await?);
    apply_overrides(books, store.entries(&company, Some(run)).await?);
    Ok(())
}

/// A second week's statement may show only that week, and the routine payments are in the first one's.
pub(crate) async fn add_statements(books: &mut Books, store: &Store, run: RunId) -> Result<(), Error> {
    let is_short = |day: &Date| books.as_of - *day < STATEMENT_DAYS;
    let Some(mut from) = statements_reach(books).filter(is_short) else { return Ok(()) };
    let company = books.settings.id.clone();
    let mut runs = store.earlier_runs(&company, run, books.as_of, books.currency()).await?;
    runs.dedup_by_key(|(_, as_of)| *as_of);
    let mut later = runs.as_slice();
    // The oldest books that still meet the days known so far reach furthest back.
    while let Some((_, older)) = later.split_first().filter(|_| books.as_of - from < STATEMENT_DAYS) {
        let at = older.partition_point(|(_, as_of)| *as_of >= from - 1);
        let then = stored_books::statements(store, &company, later[at].0).await?;
        let earlier = books.joinable_statements(&then);
        if !join_statements(&mut books.statements, &earlier) {
            break;
        }
        from = statements_reach(books).unwrap_or(from);
        later = &later[at + 1..];
    }
    Ok(())
}

/// For work that is not stored, which comes after every run so far.
pub(crate) async fn recall_all(books: Books, environment: &Environment) -> Arc<Books> {
    recall_if_open(books, &environment.open_store().await, RunId(Uuid::now_v7())).await
}

/// A store that did not open may hold overrides all the same.
pub(crate) async fn recall_if_open(mut books: Books, store: &Result<Store, Error>, run: RunId) -> Arc<Books> {
    books.findings.extend(store.as_ref().err().map(entries_unread));
    recall(books, store.as_ref().ok(), run).await
}

pub(crate) fn entries_unread(error: &Error) -> Finding {
    let message = format!(
        "The forecast leaves out any promises, holds, other overrides and changes to the schedule. {error}"
    );
    Finding::error(FindingCode::OverridesUnread, message)
}

/// For books that are to be kept, where a finding would outlast its cause.
pub(crate) fn require_entries(books: &Books) -> Result<(), Error> {
    let unread = books.findings.iter().find(|it| it.code == FindingCode::OverridesUnread);
    unread.map_or(Ok(()), |it| Err(Error::StoreFailed(it.message.clone())))
}

/// Adds the books of earlier runs, and the earlier reports that those runs' files held, back to the first long gap.
async fn add_snapshots(books: &mut Books, store: &Store, run: RunId) -> Result<(), Error> {
    let company = books.settings.id.clone();
    let mut last_taken = books.as_of;
    let mut documents = 0;
    for (earlier, as_of) in store.earlier_runs(&company, run, books.as_of, books.currency()).await? {
        let later = &books.earlier[books.earlier.partition_point(|it| it.as_of <= as_of)..];
        let next = later.first().map_or(books.as_of, |it| it.as_of);
        if later.len() >= MOST_SNAPSHOTS
            || next - as_of > Snapshot::LONGEST_GAP_DAYS
            || documents > MOST_DOCUMENTS
        {
            break;
        }
        if last_taken - as_of < SHORTEST_GAP_DAYS {
            continue;
        }
        let then = stored_books::ledgers(store, &company, earlier).await?;
        let ledgers = [then.receivables, then.payables];
        documents += ledgers.iter().flatten().map(|it| it.documents.len()).sum::<usize>();
        books.add_earlier(then.earlier);
        // Read at another day than their own, books do not show what was open on it.
        if then.findings.iter().all(|finding| finding.code != FindingCode::AsOfDiffers) {
            books.add_earlier([Arc::new(Snapshot::of_ledgers(as_of, ledgers))]);
            last_taken = as_of;
        }
    }
    Ok(())
}
