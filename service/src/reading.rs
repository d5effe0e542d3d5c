//! How a company's files read, before anything is run on them.

use std::sync::Arc;

use tokio::task::block_in_place;
use wco_ingest::upload::{Use, use_of};
use wco_ingest::{Mapping, Options, starter};
use wco_ledger::{Books, CompanyId, FindingCode, Level, Money, Side, SourceFile, Table};
use wco_orchestrator::{BooksSource, Error, Fault, RunRequest, clock, day_of, read_books};
use wco_report::{FileReading, Inspection, MappingOffer, Reading, UploadedFile};
use wco_storage::Store;

use crate::books::{Shelf, Source};
use crate::process::{Outcome, Work};
use crate::uploads::{is_guide, mappings};
use crate::{Workspace, questions};

const BAD_VALUES_LISTED: usize = 50;

impl Workspace {
    pub async fn reading(&self) -> Result<Arc<Reading>, Error> {
        let Some(shelf) = self.service.shelf(self.company()).await? else { return Ok(Arc::default()) };
        // Books go stale by the day.
        let key = (self.company().clone(), format!("{shelf:?} {}", day_of(&shelf.preferences, clock::now())));
        let read = async {
            match self.read_apart(Work::Reading(self.company().clone()), Vec::new()).await {
                Ok(Outcome::Reading(reading)) => Ok(Arc::from(reading)),
                Ok(_) => Err(Error::Internal("a reading that gave nothing".to_owned())),
                // The page must still open, so that the file can be removed.
                Err(error) if error.fault() == Fault::TooLarge => Ok(Arc::new(too_large(&shelf, &error))),
                Err(error) => Err(error),
            }
        };
        self.service.readings.get_or_insert_async(&key, read).await
    }
}

fn too_large(shelf: &Shelf, error: &Error) -> Reading {
    let listing = if let Source::Upload(listing) = &shelf.source { listing.as_slice() } else { &[] };
    let unread = |it: &UploadedFile| FileReading {
        name: it.name.clone(),
        bytes: it.bytes as usize,
        ..FileReading::default()
    };
    Reading {
        source: shelf.origin(),
        files: listing.iter().map(unread).collect(),
        problems: vec![error.to_string()],
        ..Reading::default()
    }
}

pub(crate) async fn of(store: &Store, company: &CompanyId) -> Result<Reading, Error> {
    let Some(shelf) = Shelf::of(store, company).await? else { return Ok(Reading::default()) };
    let mut reading = Reading { source: shelf.origin(), ..Reading::default() };
    let request = match shelf.request(store, None, false).await {
        Err(Error::Books(fault)) => return Ok(Reading { problems: vec![fault.to_string()], ..reading }),
        request => request?,
    };
    let parse = |skip_bad_rows| {
        block_in_place(|| read_books(&RunRequest { skip_bad_rows, ..request.clone() }))
            .map(|(_, books)| books)
    };
    let books = match parse(false) {
        Err(Error::Books(wco_ingest::Error::Unusable { problems, questions, bad_rows })) => {
            let can_skip = problems.is_empty() && questions.is_empty();
            reading.bad_values = bad_rows.iter().take(BAD_VALUES_LISTED).map(ToString::to_string).collect();
            reading.bad_value_count = bad_rows.len();
            reading.problems = problems;
            reading.questions = questions;
            can_skip.then(|| parse(true).ok()).flatten()
        }
        books => Some(books?),
    };
    if let BooksSource::Held(held) = &request.books {
        let guides: Vec<_> = held.files.iter().filter(|it| is_guide(&it.name)).cloned().collect();
        let read = |it| block_in_place(|| file(it, &guides, books.as_ref()));
        reading.files = held.files.iter().map(read).collect();
        let options = Options { as_of: request.as_of, today: held.received, skip_bad_rows: true };
        let ask = |files: &[SourceFile]| match wco_ingest::parse(files, &options) {
            Err(wco_ingest::Error::Unusable { questions, .. }) => questions,
            _ => Vec::new(),
        };
        reading.answers = block_in_place(|| questions::answered(&held.files, ask));
        // An answer that is not among the choices leaves its question open.
        reading.answers.retain(|it| reading.questions.iter().all(|open| open.id != it.id));
    }
    if let Some(books) = books {
        reading.currency = Some(books.currency());
        reading.as_of = Some(books.as_of);
        reading.minimum_cash = Some(books.settings.minimum_cash);
        reading.slots = books.slots;
        reading.findings = books.findings;
        // Those rows are listed already, and no report has left them out yet.
        reading.findings.retain(|finding| finding.code != FindingCode::SkippedRows);
        // The slots say this.
        reading.findings.retain(|it| it.code != FindingCode::FileReplaced || it.level != Level::Info);
    }
    Ok(reading)
}

fn file(file: &SourceFile, guides: &[SourceFile], books: Option<&Books>) -> FileReading {
    let plain = FileReading { name: file.name.clone(), bytes: file.bytes.len(), ..FileReading::default() };
    let read_as = |what: &str| Some(what.to_owned());
    match use_of(&file.name) {
        Some(Use::Table(table)) => {
            let (rows, total) = books.and_then(|books| contents(books, table)).unzip();
            FileReading { read_as: read_as(table.name()), rows, total: total.flatten(), ..plain }
        }
        Some(Use::Settings) => FileReading { read_as: read_as("settings"), ..plain },
        Some(Use::WholeBooks) => FileReading { read_as: read_as("books"), ..plain },
        Some(Use::Layout) => FileReading { read_as: read_as("layout"), ..plain },
        Some(Use::Answers) => FileReading { read_as: read_as("answers"), ..plain },
        None => export(file, guides, plain),
    }
}

fn export(file: &SourceFile, guides: &[SourceFile], mut reading: FileReading) -> FileReading {
    let found = wco_ingest::inspect(file, guides).map(|(found, _)| found).unwrap_or_default();
    // A bank's own format and a balance sheet have no columns to pick.
    let can_map = |it: &&Inspection| {
        it.headers.len() > 1 || !it.columns.is_empty() || it.kind == Table::Financials.name()
    };
    if let Some(first) = found.first().filter(can_map) {
        let outline = starter::outline(file, first.sheet.as_deref());
        reading.headers = outline.headings;
        reading.labels = outline.labels;
    }
    let known: Vec<_> = found.iter().filter(|it| it.layout.is_some()).collect();
    let kinds = known.iter().map(|it| it.kind.as_str()).collect::<Vec<_>>().join(", ");
    match known[..] {
        [] => FileReading { offers: offers(file, guides), ..reading },
        [it] => FileReading {
            read_as: Some(kinds),
            layout: it.layout.clone(),
            rows: Some(it.rows),
            total: it.balance,
            ..reading
        },
        _ => FileReading { read_as: Some(kinds), ..reading },
    }
}

fn offers(file: &SourceFile, guides: &[SourceFile]) -> Vec<MappingOffer> {
    let offer = |it: Mapping| {
        Some(MappingOffer {
            like: it.files.last()?.clone(),
            table: it.table().to_owned(),
            columns: it.columns(),
        })
    };
    guides
        .iter()
        .filter_map(Mapping::of)
        .filter(|it| mappings::fits(file, it, guides))
        .filter_map(offer)
        .collect()
}

/// How many records were read, and what they come to.
fn contents(books: &Books, table: Table) -> Option<(usize, Option<Money>)> {
    let ledger = |side| {
        let all = || books.all_documents(side);
        books.ledger(side).map(|_| (all().count(), Some(all().map(|document| document.open).sum())))
    };
    match table {
        Table::Receivables => ledger(Side::Receivable),
        Table::Payables => ledger(Side::Payable),
        Table::Inventory => books.stock.as_ref().map(|stock| (stock.items.len(), None)),
        Table::Accounts => Some((books.accounts.len(), books.opening_cash())),
        Table::Financials => Some((books.financials.len(), None)),
        Table::Schedule => Some((books.schedule.len(), None)),
        Table::Orders => Some((books.all_orders().count(), None)),
        // These are folded into other records as they are read.
        Table::Payments | Table::Usage | Table::Rates | Table::BenchmarkRates => None,
    }
}
