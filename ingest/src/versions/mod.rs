//! Several files of one kind: which replace which, and which are parts that add up.

pub mod balance_sheets;
pub mod earlier;
pub mod months;
mod outline;
mod overlap;
pub mod question;
mod snapshots;
mod verdict;

use foldhash::HashSet;
use wco_ledger::{Currency, Date, FileId, Finding, FindingCode, Id, Table};

pub use outline::newest_document;

use crate::Answers;
use crate::log::Log;
use crate::schema::TABLES;
use crate::sheet::Sheet;
use crate::source::Source;
use crate::text::quoted;

/// What every choice between files needs to know.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// By their ids.
    pub sources: &'a [Source],
    pub answers: &'a Answers,
    pub home: Currency,
    /// The books' date, if the user gives it.
    pub as_of: Option<Date>,
}

impl<'a> Known<'a> {
    pub fn source(&self, file: FileId) -> &'a Source {
        &self.sources[file.index()]
    }
}

#[derive(Default)]
pub struct Chosen<'a> {
    /// One for each table, with any further files' rows after its own. Monthly figures have one for each file.
    pub sheets: Vec<Sheet<'a>>,
    pub replaced: Vec<Replaced<'a>>,
}

pub struct Replaced<'a> {
    pub sheet: Sheet<'a>,
    /// The day that it shows, as nearly as that is known.
    pub as_of: Option<Date>,
    /// The lines of settled documents that no later file lists.
    history: HashSet<u32>,
}

pub fn choose<'a>(mut sheets: Vec<Sheet<'a>>, known: Known<'_>, log: &mut Log) -> Chosen<'a> {
    let mut chosen = Chosen::default();
    for table in TABLES {
        let mut files: Vec<_> = sheets.extract_if(.., |sheet| sheet.table == table).collect();
        if files.len() < 2 || table == Table::Financials {
            chosen.sheets.extend(files);
            continue;
        }
        if is_snapshot(table) {
            chosen.replaced.extend(snapshots::take_replaced(&mut files, known, log));
        }
        keep_own_table(&mut files, known, log);
        if !is_snapshot(table) {
            overlap::count_once(&mut files, known);
        }
        chosen.sheets.extend(joined(files));
    }
    chosen
}

/// Whether a file of it shows one day. The other tables list what happened, and a later file adds to them.
pub fn is_snapshot(table: Table) -> bool {
    match table {
        Table::Receivables | Table::Payables | Table::Inventory => true,
        Table::Accounts | Table::Schedule | Table::Orders => true,
        Table::Payments | Table::Usage | Table::Financials | Table::Rates | Table::BenchmarkRates => false,
    }
}

/// A table in wco's own layout is whole, so no export is a part of it.
fn keep_own_table(files: &mut Vec<Sheet<'_>>, known: Known<'_>, log: &mut Log) {
    let Some(own) = files.iter().map(|sheet| known.source(sheet.id)).find(|source| source.is_own) else {
        return;
    };
    for export in files.extract_if(.., |sheet| sheet.id != own.id) {
        let message = format!(
            "Not used: {}, since {} is the {} table, and may hold the same documents; to read both, rename that.",
            quoted(export.file),
            own.name,
            export.table.name()
        );
        log.findings.push(Finding::warning(FindingCode::SameDocuments, message));
    }
}

fn joined(sheets: Vec<Sheet<'_>>) -> Option<Sheet<'_>> {
    let mut sheets = sheets.into_iter();
    let mut first = sheets.next()?;
    first.more.extend(sheets);
    Some(first)
}

impl<'a> Chosen<'a> {
    pub fn sheet(&self, table: Table) -> Option<&Sheet<'a>> {
        self.sheets.iter().find(|sheet| sheet.table == table)
    }

    /// One for each file.
    pub fn in_use(&self) -> impl Iterator<Item = &Sheet<'a>> {
        self.sheets.iter().flat_map(|sheet| [sheet].into_iter().chain(&sheet.more))
    }

    /// Adds the settled documents of replaced files to their ledgers, since they show how each party pays.
    pub fn keep_history(&mut self, known: Known<'_>) {
        for Replaced { mut sheet, history, .. } in self.replaced.extract_if(.., |it| !it.history.is_empty()) {
            if let Some(ledger) = self.sheets.iter_mut().find(|it| it.table == sheet.table) {
                sheet.only_lines = Some(history);
                // Only a list can follow another file.
                if known.source(sheet.id).is_own {
                    std::mem::swap(ledger, &mut sheet);
                    ledger.more.append(&mut sheet.more);
                }
                ledger.more.push(sheet);
            }
        }
    }
}

/// Says that `earlier` gives way to `later`.
pub fn replacement(earlier: &Source, later: &Source) -> Finding {
    Finding::info(
        FindingCode::FileReplaced,
        format!("{} replaces {}.", quoted(&later.name), quoted(&earlier.name)),
    )
}
