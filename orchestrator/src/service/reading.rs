//! How a company's files read, before anything is run on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::task::block_in_place;
use wco_ingest::starter;
use wco_ingest::upload::{Use, use_of};
use wco_ledger::{Books, FindingCode, Money, Side, SourceFile, Table};
use wco_report::{FileReading, Reading};

use super::Workspace;
use super::books::Shelf;
use super::schedule::day_of;
use crate::{BooksSource, Environment, Error, Fault, RunRequest, clock, run};

const BAD_VALUES_LISTED: usize = 50;

impl Workspace {
    /// Keeps a layout beside the uploaded file, if that then reads by it. `columns` has a heading for each field.
    pub async fn add_layout(
        &self,
        name: &str,
        table: &str,
        columns: &BTreeMap<String, String>,
    ) -> Result<(), Error> {
        let file = self.store().uploaded_files(self.company(), Some(name)).await?.pop();
        let file = file.ok_or_else(|| Fault::Missing.saying("No uploaded file has that name."))?;
        let text = starter::written(table, columns, &Vec::from_iter(columns.values().cloned()));
        let layout = [SourceFile { name: starter::name_for(name), bytes: text.into_bytes() }];
        let (found, _) = block_in_place(|| wco_ingest::inspect(&file, &layout))?;
        if !found.iter().any(|it| it.layout.as_ref() == Some(&layout[0].name)) {
            return Err(Fault::Invalid
                .saying("Those columns are not enough for that table. Choose one for each that it needs."));
        }
        self.change_uploads(&layout, &[]).await
    }

    pub async fn reading(&self) -> Result<Arc<Reading>, Error> {
        let Some(shelf) = self.service.shelf(self.company()).await? else { return Ok(Arc::default()) };
        // Books go stale by the day.
        let key = (self.company().clone(), format!("{shelf:?} {}", day_of(&shelf.preferences, clock::now())));
        let read = async {
            self.service.history.workers.run(move |environment| read(environment, shelf)).await.map(Arc::new)
        };
        self.service.readings.get_or_insert_async(&key, read).await
    }
}

async fn read(environment: Environment, shelf: Shelf) -> Result<Reading, Error> {
    let mut reading = Reading { source: shelf.origin(), ..Reading::default() };
    let request = match shelf.request(&environment.open_store().await?, None, false).await {
        Err(Error::Books(fault)) => return Ok(Reading { problems: vec![fault.to_string()], ..reading }),
        request => request?,
    };
    let parse = |skip_bad_rows| {
        block_in_place(|| run::read(&RunRequest { skip_bad_rows, ..request.clone() })).map(|(_, books)| books)
    };
    let books = match parse(false) {
        Err(Error::Books(wco_ingest::Error::Unusable { problems, bad_rows, .. })) => {
            reading.bad_values = bad_rows.iter().take(BAD_VALUES_LISTED).map(ToString::to_string).collect();
            (reading.problems, reading.bad_value_count) = (problems, bad_rows.len());
            parse(true).ok()
        }
        books => Some(books?),
    };
    if let BooksSource::Held(held) = &request.books {
        reading.files = held.files.iter().map(|it| file(it, &held.files, books.as_ref())).collect();
    }
    if let Some(books) = books {
        (reading.currency, reading.as_of) = (Some(books.currency()), Some(books.as_of));
        (reading.minimum_cash, reading.findings) = (Some(books.settings.minimum_cash), books.findings);
        // Those rows are listed already, and no report has left them out yet.
        reading.findings.retain(|finding| finding.code != FindingCode::SkippedRows);
    }
    Ok(reading)
}

fn file(file: &SourceFile, all: &[SourceFile], books: Option<&Books>) -> FileReading {
    let named = |what: &str| FileReading {
        name: file.name.clone(),
        bytes: file.bytes.len(),
        read_as: Some(what.to_owned()),
        ..FileReading::default()
    };
    match use_of(&file.name) {
        Some(Use::Table(table)) => {
            let (rows, total) = books.and_then(|books| contents(books, table)).unzip();
            FileReading { rows, total: total.flatten(), ..named(table.name()) }
        }
        Some(Use::Settings) => named("settings"),
        Some(Use::WholeBooks) => named("books"),
        Some(Use::Layout) => named("layout"),
        None => {
            let found =
                block_in_place(|| wco_ingest::inspect(file, all)).map(|(found, _)| found).unwrap_or_default();
            let known: Vec<_> = found.iter().filter(|it| it.layout.is_some()).collect();
            match known[..] {
                [] => FileReading {
                    read_as: None,
                    headers: found.into_iter().next().map(|it| it.headers).unwrap_or_default(),
                    ..named("")
                },
                [it] => FileReading {
                    layout: it.layout.clone(),
                    rows: Some(it.rows),
                    total: it.balance,
                    ..named(&it.kind)
                },
                _ => named(&known.iter().map(|it| it.kind.as_str()).collect::<Vec<_>>().join(", ")),
            }
        }
    }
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
