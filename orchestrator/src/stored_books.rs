//! A run's books from the store. Those of a run that was saved with only its files are read from them once, and kept.

use rust_decimal::Decimal;
use tokio::task::block_in_place;
use wco_ingest::{Answers, Options};
use wco_ledger::{Books, CompanyId, Finding, FindingCode, Money, Side, SourceFile, Statement};
use wco_report::{Question, Report, RunId};
use wco_storage::{PackedBooks, PastLedgers, RunFiles, Store};

use crate::Error;

pub(crate) async fn load(store: &Store, company: &CompanyId, run: RunId) -> Result<Books, Error> {
    if let Some(books) = store.books(company, run).await? {
        return Ok(books);
    }
    let missing = || Error::NoSuchRun(run.to_string());
    let files = store.run_files(company, run).await?.ok_or_else(missing)?;
    let report = store.report(company, run).await?.ok_or_else(missing)?;
    let books = block_in_place(|| as_reported(&files, &report))?;
    // A store that cannot be written to still shows its runs.
    if let Ok(packed) = block_in_place(|| PackedBooks::of(&books)) {
        store.add_books(company, run, &packed).await.ok();
    }
    Ok(books)
}

pub(crate) async fn ledgers(store: &Store, company: &CompanyId, run: RunId) -> Result<PastLedgers, Error> {
    match store.past_ledgers(company, run).await? {
        Some(ledgers) => Ok(ledgers),
        None => load(store, company, run).await.map(PastLedgers::from),
    }
}

pub(crate) async fn statements(
    store: &Store,
    company: &CompanyId,
    run: RunId,
) -> Result<Vec<Statement>, Error> {
    match store.past_statements(company, run).await? {
        Some(statements) => Ok(statements),
        None => Ok(load(store, company, run).await?.statements),
    }
}

/// Nobody was asked about these files, so each question gets the answer that comes nearest to the run's own totals.
fn as_reported(stored: &RunFiles, report: &Report) -> Result<Books, Error> {
    let mut answers = Answers::default();
    let mut asked = Vec::new();
    let mut best = read(stored, &mut answers, &mut asked)?;
    // 0.1.0 read only the columns that a layout names.
    let (id, answer) = Answers::OTHER_COLUMNS_UNUSED;
    let mut by_layouts = Answers::default();
    by_layouts.set(id, Some(answer));
    if !gap(&best, report).is_zero()
        && let Ok(books) = read(stored, &mut by_layouts, &mut asked)
        && gap(&books, report) < gap(&best, report)
    {
        best = books;
        answers = by_layouts;
    }
    let mut next = 0;
    while let Some(question) = asked.get(next).cloned().filter(|_| !gap(&best, report).is_zero()) {
        next += 1;
        for choice in question.choices.iter().skip(1) {
            let mut other = answers.clone();
            other.set(&question.id, Some(&choice.answer));
            if let Ok(books) = read(stored, &mut other, &mut asked)
                && gap(&books, report) < gap(&best, report)
            {
                best = books;
                answers = other;
            }
        }
    }
    let has_set_aside = Side::BOTH.into_iter().any(|side| best.intercompany.open(side).next().is_some());
    if has_set_aside || !gap(&best, report).is_zero() {
        let message = "An earlier version of wco made this run, and its files read differently now, so the rows may not add up to its figures.";
        best.findings.push(Finding::warning(FindingCode::ReadDifferently, message));
    }
    best.settings.id = report.company_id.clone();
    Ok(best)
}

/// A question that has no answer yet gets its first choice, and joins `asked`.
fn read(stored: &RunFiles, answers: &mut Answers, asked: &mut Vec<Question>) -> Result<Books, Error> {
    // The run went ahead on these files, so a row that is refused today must not hide all the others.
    let options = Options { as_of: Some(stored.as_of), today: stored.as_of, skip_bad_rows: true };
    loop {
        let given = answers.iter().next().map(|_| answers.file());
        let files: Vec<SourceFile> = stored.files.iter().cloned().chain(given).collect();
        let fault = match wco_ingest::parse(&files, &options) {
            Ok(books) => return Ok(books),
            Err(fault) => fault,
        };
        let is_new = |question: &&Question| answers.iter().all(|(id, _)| id != question.id);
        let Some(question) = fault.questions().iter().find(is_new) else { return Err(fault.into()) };
        answers.set(&question.id, Some(question.choices.first().map_or("", |choice| &choice.answer)));
        if asked.iter().all(|earlier| earlier.id != question.id) {
            asked.push(question.clone());
        }
    }
}

/// How far the books' balances are from the report's, in all.
fn gap(books: &Books, report: &Report) -> Decimal {
    let owed = |side: Side| books.all_documents(side).map(|document| document.open).sum::<Money>().decimal();
    let items = books.stock.iter().flat_map(|stock| &stock.items);
    let pairs = [
        (owed(Side::Receivable), report.receivables.balance),
        (owed(Side::Payable), report.payables.balance),
        (
            items.map(|item| books.currency().round(item.on_hand * item.unit_cost).decimal()).sum(),
            report.inventory.value,
        ),
        (books.opening_cash().unwrap_or_default().decimal(), report.forecast.opening_cash),
    ];
    pairs.into_iter().map(|(read, reported)| (read - reported.unwrap_or_default().decimal()).abs()).sum()
}
