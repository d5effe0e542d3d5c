//! One file, read as a run would read it: by the same route, and through the same checks.

use wco_ledger::{Currency, Date, Id, Money, Side, SourceFile, Table};
use wco_report::{Inspection, RowTally};

use crate::assemble::Context;
use crate::company::{self, Company, TermsMap};
use crate::export::{Export, Listed};
use crate::field::Field;
use crate::log::Log;
use crate::rates::Rates;
use crate::recognise::Reader;
use crate::schema::{self, Role};
use crate::sheet::Sheet;
use crate::{Error, decode, ledger, schedule, stock, tables};

const OWN_LAYOUT: &str = "wco's own table";

/// What each part of `file` is, and any fault that would stop a run. `beside` may hold settings, layouts and answers.
///
/// Amounts are not converted, and no row is left out for its date.
pub fn inspect(file: &SourceFile, beside: &[SourceFile]) -> Result<(Vec<Inspection>, Option<Error>), Error> {
    let inspector = Inspector::of(beside)?;
    let mut faults = Log::default();
    let inspection = |Export { inspection, mut log, .. }| {
        faults.problems.append(&mut log.problems);
        faults.questions.append(&mut log.questions);
        faults.bad_rows.append(&mut log.bad_rows);
        Inspection { findings: log.close(false).unwrap_or_default(), ..inspection }
    };
    let mut inspections: Vec<_> = inspector.read(file).into_iter().map(inspection).collect();
    inspections.sort_by_key(|it| it.kind == Inspection::UNKNOWN);
    Ok((inspections, faults.close(false).err()))
}

/// Whether a file that is named as a table has headings or totals among its rows, and no other fault.
pub fn is_own_with_structure(file: &SourceFile, beside: &[SourceFile]) -> bool {
    Inspector::of(beside).is_ok_and(|it| has_structure(file, &it.reader.read(file)))
}

fn has_structure(file: &SourceFile, exports: &[Export]) -> bool {
    exports.iter().all(|Export { inspection, log, .. }| {
        log.problems.is_empty()
            && log.bad_rows.is_empty()
            && file.name.to_lowercase().starts_with(&inspection.kind)
            && inspection.tally.structure > 1
            && inspection.tally.details > 0
    })
}

struct Inspector {
    company: Option<Company>,
    reader: Reader,
}

impl Inspector {
    fn of(beside: &[SourceFile]) -> Result<Inspector, Error> {
        let settings = beside.iter().find(|it| schema::role(&it.name) == Some(Role::Company));
        let company = settings.and_then(|it| company::read(&decode(it).ok()?).ok());
        let reader = Reader::of(beside, company.as_ref().map(|it| it.style).unwrap_or_default())?;
        Ok(Inspector { company, reader })
    }

    fn read(&self, file: &SourceFile) -> Vec<Export> {
        let exports = || self.reader.read(file).into_iter().map(|it| self.checked(it)).collect::<Vec<_>>();
        let Some(Role::Table(table)) = schema::role(&file.name) else { return exports() };
        let mut own = Export::default();
        own.inspection = Inspection {
            file: file.name.clone(),
            kind: table.name().to_owned(),
            layout: Some(OWN_LAYOUT.to_owned()),
            ..own.inspection
        };
        match Sheet::from_file(table, file, Id::at(0), self.reader.style, &mut own.log) {
            Ok(None) => {}
            Ok(Some(sheet)) => {
                own.inspection.columns =
                    sheet.headings().map(|(field, it)| (field.name().to_owned(), it.to_owned())).collect();
                self.count(sheet, &mut own);
                own.inspection.tally = RowTally {
                    details: own.inspection.rows,
                    rejected: own.log.skipped_rows,
                    ..RowTally::default()
                };
                if !own.log.bad_rows.is_empty() && has_structure(file, &self.reader.read(file)) {
                    return exports();
                }
            }
            Err(problem) => {
                let mut found = exports();
                let is_read =
                    |it: &Export| it.inspection.kind == table.name() || it.inspection.kind == "statement";
                if !found.iter().any(is_read) {
                    found.iter_mut().take(1).for_each(|it| it.log.problem(problem.clone()));
                }
                return found;
            }
        }
        vec![own]
    }

    fn checked(&self, mut export: Export) -> Export {
        if let Some(Listed { table, file, headers, records, .. }) = export.listed.take() {
            let Inspection { file: name, sheet, .. } = &export.inspection;
            let name = sheet
                .as_ref()
                .map_or(name.clone(), |sheet| format!("{name}, sheet {}", crate::text::shown(sheet)));
            self.count(Sheet::from_list(table, (&name, file), None, headers, records), &mut export);
        }
        export
    }

    /// Sets the rows and the balance to those that the table's own reader finds.
    fn count(&self, mut sheet: Sheet<'_>, export: &mut Export) {
        let Some(as_of) = Date::new(2199, 12, 31) else { return };
        sheet.is_in_any_currency = self.company.is_none();
        let home = self.company.as_ref().map_or(Currency::USD, |it| it.settings.currency);
        let no_terms = TermsMap::default();
        let terms = self.company.as_ref().map_or(&no_terms, |it| &it.terms);
        let answers = &self.reader.answers;
        let context = Context {
            as_of,
            rates: &Rates::at_par(home, as_of),
            terms,
            answers,
            files: &[sheet.file.to_owned()],
        };
        let Count { rows, balance } = count(&sheet, &context, &mut export.log);
        export.inspection.rows = rows;
        export.inspection.balance = balance;
    }
}

struct Count {
    rows: usize,
    balance: Option<Money>,
}

fn count(sheet: &Sheet<'_>, context: &Context<'_>, log: &mut Log) -> Count {
    let home = context.rates.home;
    let summed =
        |amounts: Vec<Money>| Count { rows: amounts.len(), balance: Some(amounts.into_iter().sum()) };
    let documents = |side, log: &mut Log| {
        let payments = ledger::Payments::read(None, log);
        let documents =
            ledger::read(side, Some(sheet), &payments, context, log).unwrap_or_default().documents;
        // Terms may part one row into instalments.
        let rows = documents.chunk_by(|one, other| one.origin.line == other.origin.line).count();
        Count { rows, balance: Some(documents.iter().map(|it| it.open).sum()) }
    };
    let figures = |field, log: &mut Log| {
        let read = Sheet::collect(Some(sheet), [Field::Date, field], log, |row, [date, figure]| {
            row.date(date).zip(row.number(figure))
        });
        Count { rows: read.len(), balance: None }
    };
    let own = Some(sheet);
    match sheet.table {
        Table::Receivables => documents(Side::Receivable, log),
        Table::Payables => documents(Side::Payable, log),
        Table::Payments => {
            summed(ledger::Payments::read(own, log).amounts().map(|it| home.round(it)).collect())
        }
        Table::Inventory => {
            let items = stock::read(own, None, context, log).into_iter().flat_map(|it| it.items);
            summed(items.map(|it| home.round(it.on_hand * it.unit_cost)).collect())
        }
        Table::Financials => {
            summed(tables::financials(own, context, log).iter().map(|it| it.revenue).collect())
        }
        Table::Accounts => summed(tables::accounts(own, context, log).iter().map(|it| it.balance).collect()),
        Table::Schedule => {
            summed(schedule::read(own, &[], context, log).iter().map(|it| it.amount).collect())
        }
        Table::Orders => {
            summed(tables::orders(own, Default::default(), context, log).iter().map(|it| it.open).collect())
        }
        Table::Rates if !sheet.is_in_any_currency => {
            Count { rows: Rates::read(own, home, context.as_of, log).known.len(), balance: None }
        }
        Table::Usage => figures(Field::Quantity, log),
        Table::Rates | Table::BenchmarkRates => figures(Field::Rate, log),
    }
}
