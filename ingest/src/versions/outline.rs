//! As much of a file's rows as it takes to set it against another.

use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, Table};

use super::Known;
use crate::field::Field;
use crate::log::Log;
use crate::sheet::{Row, Sheet};
use crate::source::Source;

/// A ledger in which one document in this many is settled lists a period, and not only what is open.
const SETTLED_ONE_IN: usize = 5;

pub struct Outline<'a> {
    pub table: Table,
    pub source: &'a Source,
    /// By what each is known by. A document's instalments are one entry.
    pub entries: HashMap<String, Entry>,
    pub parties: HashSet<String>,
    pub entities: HashSet<String>,
    pub currencies: HashSet<String>,
    pub sides: HashSet<String>,
    /// The first and last days on which a document was issued.
    pub oldest: Option<Date>,
    pub newest: Option<Date>,
    pub last_paid: Option<Date>,
}

#[derive(Default)]
pub struct Entry {
    pub lines: Vec<u32>,
    pub issued: Option<Date>,
    pub currency: String,
    /// A document's, before any payment.
    pub amount: Decimal,
    /// What is owed, held or to be paid.
    pub open: Decimal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    OpenItems,
    OnlyCredits,
    OnlySettled,
}

impl<'a> Outline<'a> {
    pub fn of(sheet: &Sheet<'_>, known: Known<'a>) -> Outline<'a> {
        let mut outline = Outline {
            table: sheet.table,
            source: known.source(sheet.id),
            entries: HashMap::default(),
            parties: HashSet::default(),
            entities: HashSet::default(),
            currencies: HashSet::default(),
            sides: HashSet::default(),
            oldest: None,
            newest: None,
            last_paid: None,
        };
        // Its faults are told when it is read in earnest, if it ever is.
        sheet.each(&mut Log::default(), |row| outline.add(row, known.home));
        outline
    }

    fn add(&mut self, row: &mut Row<'_>, home: Currency) {
        let [entity, side, currency] =
            [Field::Entity, Field::Side, Field::Currency].map(|column| text(row, column));
        let currency = if currency.is_empty() { home.code().to_lowercase() } else { currency };
        let (key, own) = match self.table {
            Table::Receivables | Table::Payables => self.document(row),
            Table::Inventory => {
                let value = number(row, Field::OnHand).zip(number(row, Field::UnitCost));
                (text(row, Field::Sku), holding(value.and_then(|(held, cost)| held.checked_mul(cost))))
            }
            Table::Orders => {
                self.parties.insert(text(row, Field::Party));
                (format!("{side}\t{}", text(row, Field::Order)), holding(number(row, Field::OpenAmount)))
            }
            Table::Accounts => (text(row, Field::Account), holding(number(row, Field::Balance))),
            _ => (text(row, Field::Name), holding(number(row, Field::Amount))),
        };
        let entry = self.entries.entry(key).or_default();
        entry.lines.push(row.origin.line);
        entry.issued = own.issued;
        entry.currency.clone_from(&currency);
        entry.amount = entry.amount.saturating_add(own.amount);
        entry.open = entry.open.saturating_add(own.open);
        self.currencies.insert(currency);
        self.entities.extend((!entity.is_empty()).then_some(entity));
        self.sides.extend((!side.is_empty()).then_some(side));
    }

    fn document(&mut self, row: &mut Row<'_>) -> (String, Entry) {
        let party =
            text(row, if self.table == Table::Receivables { Field::Customer } else { Field::Supplier });
        let [issued, paid_on] = [Field::Issued, Field::PaidOn].map(|column| date(row, column));
        let amount = number(row, Field::Amount).unwrap_or_default();
        let open = match number(row, Field::OpenAmount) {
            _ if paid_on.is_some() => Decimal::ZERO,
            Some(open) => open,
            None if text(row, Field::Status).starts_with("paid") => Decimal::ZERO,
            None => amount,
        };
        let invoice = Some(text(row, Field::Invoice)).filter(|it| !it.is_empty());
        let invoice = invoice.unwrap_or_else(|| format!("\t{}", amount.normalize()));
        let key = format!("{party}\t{invoice}\t{issued:?}");
        self.parties.insert(party);
        self.oldest = self.oldest.into_iter().chain(issued).min();
        self.newest = self.newest.max(issued);
        self.last_paid = self.last_paid.max(paid_on);
        (key, Entry { issued, amount, open, ..Entry::default() })
    }

    pub fn is_ledger(&self) -> bool {
        matches!(self.table, Table::Receivables | Table::Payables)
    }

    /// A name's date is not that of a ledger which goes on past it.
    pub fn date(&self) -> Option<Date> {
        self.source.stated_on.or(self.source.named_on.filter(|day| Some(*day) >= self.newest))
    }

    /// Its date or, without one, the last day on which anything in it happened.
    pub fn reach(&self) -> Option<Date> {
        self.date().or(self.newest.max(self.last_paid))
    }

    pub fn total(&self) -> Decimal {
        self.entries.values().fold(Decimal::ZERO, |sum, entry| sum.saturating_add(entry.open))
    }

    pub fn holds(&self) -> Holds {
        let all = |test: fn(&Entry) -> bool| {
            self.is_ledger() && !self.entries.is_empty() && self.entries.values().all(test)
        };
        match () {
            () if all(|it| it.open.is_zero()) => Holds::OnlySettled,
            () if all(|it| it.amount < Decimal::ZERO) => Holds::OnlyCredits,
            () => Holds::OpenItems,
        }
    }

    pub fn lists_a_period(&self) -> bool {
        let settled = self.entries.values().filter(|it| it.open.is_zero()).count();
        self.is_ledger() && settled > 0 && settled * SETTLED_ONE_IN >= self.entries.len()
    }

    /// Its own entry and the other's, for each that both hold.
    pub fn shared<'b>(&'b self, other: &'b Outline<'_>) -> impl Iterator<Item = (&'b Entry, &'b Entry)> {
        self.entries.iter().filter_map(|(key, own)| Some((own, other.entries.get(key)?)))
    }
}

fn holding(open: Option<Decimal>) -> Entry {
    Entry { open: open.unwrap_or_default(), ..Entry::default() }
}

/// In lower case and with no spaces.
pub fn text(row: &Row<'_>, column: Field) -> String {
    let cell = row.raw(row.sheet.column(column));
    cell.chars().filter(|it| !it.is_whitespace()).flat_map(char::to_lowercase).collect()
}

pub fn number(row: &mut Row<'_>, column: Field) -> Option<Decimal> {
    row.amount(row.sheet.column(column), None)
}

pub fn date(row: &mut Row<'_>, column: Field) -> Option<Date> {
    row.date(row.sheet.column(column))
}

/// The last day, up to `today`, on which a document in this one file was issued.
pub fn newest_document(sheet: &Sheet<'_>, today: Date) -> Option<Date> {
    let issued = sheet.column(Field::Issued);
    let mut newest = None;
    sheet.each(&mut Log::default(), |row| {
        if row.origin.file == sheet.id {
            newest = newest.max(row.date(issued).filter(|day| *day <= today));
        }
    });
    newest
}
