//! How one kind of export is laid out. Built-in layouts and a user's own are the same TOML.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use wco_ledger::{Side, Table};

use super::words::{after, is_bucket};
use crate::field::Field;
use crate::schema::{self, TABLES};
use crate::sheet::{DateOrder, DecimalMark, cell};
use crate::text::{is_same_word, nearest, newlines, quoted};

pub const SUFFIX: &str = ".layout.toml";

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../layouts/", $name, ".toml")))),*]
    };
}

/// Of two that fit alike, the earlier wins.
pub const FILES: &[(&str, &str)] = files!(
    "quickbooks-aging" "quickbooks-open-invoices" "quickbooks-payments" "quickbooks-desktop-aging" "quickbooks-orders"
    "quickbooks-inventory" "xero-aged" "xero-invoices" "erpnext-aging" "erpnext-invoices" "erpnext-stock" "odoo-invoices" "odoo-payments"
    "odoo-aged-partner" "odoo-aged" "netsuite-aging" "sap" "sap-document-currency" "business-central-local"
    "business-central" "sage-50-uk" "sage-50-us" "ledger" "orders" "payments" "inventory" "usage" "financials"
    "profit-and-loss" "bank" "accounts" "schedule" "recurring" "rates"
);

/// A test reads every one, so none is ever dropped here.
pub static BUILT_IN: LazyLock<Vec<Layout>> =
    LazyLock::new(|| FILES.iter().filter_map(|(name, text)| read(name, text).ok()).collect());

/// wco's own receivables and payables, which are known by their files' names.
pub static OWN_LEDGER: LazyLock<Layout> =
    LazyLock::new(|| read("own-ledger", include_str!("../../layouts/own-ledger.toml")).unwrap_or_default());

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub name: String,
    /// A built-in layout, whose keys this one's replace.
    extends: Option<String>,
    pub table: Target,
    /// If it is given, only files of these names are read this way.
    pub files: Option<Vec<String>>,
    /// Headings that must be there. `A|B` is either.
    pub requires: Vec<String>,
    /// Headings that must not be.
    pub unless: Vec<String>,
    /// Headings that outweigh `unless`, if all are there.
    pub despite: Vec<String>,
    /// If there are any, one must be in the title, the sheet's name or the file's.
    pub title: Vec<String>,
    /// Words that must not be in the title.
    pub unless_title: Vec<String>,
    /// For each field, the headings that may hold it, the best first.
    pub columns: BTreeMap<String, Vec<Heading>>,
    /// Columns that add up to the open amount, where that is blank.
    pub buckets: Vec<String>,
    pub currency_beside_amount: bool,
    pub sign: Sign,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    pub rows: Rows,
    pub types: Types,
    pub statuses: Statuses,
    /// Words that show which side a file is on.
    pub sides: Sides,
    #[serde(skip)]
    pub rank: Rank,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Any sheet with recognisable headings.
    #[default]
    General,
    System,
    Own,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Target {
    /// Receivables or payables, as the file shows.
    #[default]
    Ledger,
    Table(Table),
    /// With a column for each month.
    ProfitAndLoss,
    Statement,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Heading {
    Name(Label),
    /// From 1. Zero is the columns with no heading at the left.
    Place(usize),
}

/// With the forms that it is compared in, since every early row of a file is tried against every heading.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Label {
    pub text: String,
    pub folded: String,
    pub gist: String,
}

impl From<String> for Label {
    fn from(text: String) -> Label {
        Label { folded: super::words::folded(&text), gist: super::words::gist(&text), text }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    #[default]
    ByFile,
    Positive,
    Negative,
    /// Unless the file's own invoices show otherwise.
    PayablesNegative,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rows {
    /// Labels before a party's name in a heading or a subtotal, the best first.
    pub party_labels: Vec<String>,
    /// Further labels of totals.
    pub totals: Vec<String>,
    /// A document has a row for each of its lines, and each repeats its amounts.
    pub repeats: bool,
    /// A blank amount is zero, and a blank party is nobody.
    pub sparse: bool,
    /// The labels of these lines in a profit and loss account, the best first.
    pub revenue: Vec<String>,
    pub cogs: Vec<String>,
}

/// Each is a type's name, or some of its words.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Types {
    pub invoice: Vec<String>,
    /// Negative, even where the file gives them an invoice's sign.
    pub credit: Vec<String>,
    /// May go either way, so only a sign can tell.
    pub signed: Vec<String>,
    /// Not owed, such as a quote.
    pub void: Vec<String>,
    /// If there are any, other types are left out.
    pub only: Vec<String>,
    pub receivable: Vec<String>,
    pub payable: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Statuses {
    pub void: Vec<String>,
    pub paid: Vec<String>,
    pub part_paid: Vec<String>,
    pub open: Vec<String>,
    /// Such as `Posted`, which says nothing of payment.
    pub issued: Vec<String>,
}

/// Of a row's two statuses, the later here decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Issued,
    Open,
    PartPaid,
    Paid,
    Void,
}

impl Statuses {
    /// None if it is not known. More words may follow a known status, unless it is paid: `Paid by half` is not.
    pub fn of(&self, text: &str) -> Option<Status> {
        let lists = [
            (Status::Paid, &self.paid),
            (Status::Void, &self.void),
            (Status::PartPaid, &self.part_paid),
            (Status::Open, &self.open),
            (Status::Issued, &self.issued),
        ];
        let is_whole = |words: &String| is_same_word(words, text);
        let is_start = |words: &String| words.len() > 2 && after(text, words).is_some();
        let whole = lists.iter().find(|(_, list)| list.iter().any(is_whole));
        let found = whole.or_else(|| lists[1..].iter().find(|(_, list)| list.iter().any(is_start)));
        let says_nothing = || cell::is_blank(text) || is_bucket(text);
        found.map(|(status, _)| *status).or_else(|| says_nothing().then_some(Status::Issued))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sides {
    pub receivable: Vec<String>,
    pub payable: Vec<String>,
}

impl TryFrom<String> for Target {
    type Error = String;
    fn try_from(name: String) -> Result<Target, String> {
        let all = TABLES.map(Target::Table).into_iter().chain([
            Target::Ledger,
            Target::ProfitAndLoss,
            Target::Statement,
        ]);
        let names = || all.clone().map(Target::name).collect::<Vec<_>>().join(", ");
        all.clone().find(|it| it.name() == name).ok_or_else(|| format!("`table` is one of {}", names()))
    }
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Target::Ledger => "ledger",
            Target::Table(table) => table.name(),
            Target::ProfitAndLoss => "profit_and_loss",
            Target::Statement => "statement",
        }
    }

    pub fn is_ledger(self) -> bool {
        matches!(self, Target::Ledger | Target::Table(Table::Receivables | Table::Payables))
    }

    pub fn has_sides(self) -> bool {
        self.is_ledger() || matches!(self, Target::Table(Table::Orders | Table::Payments))
    }

    pub fn side(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self == Target::Table(side.table()))
    }

    /// The table's own columns, and those that they can be worked out from.
    pub fn fields(self) -> Vec<Field> {
        use Field::*;
        let (tables, more): (&[Table], &[Field]) = match self {
            _ if self.is_ledger() => (
                &[Table::Receivables, Table::Payables],
                &[
                    Party,
                    Type,
                    Direction,
                    Paid,
                    PaymentStatus,
                    Age,
                    Reference,
                    ClearedBy,
                    Baseline,
                    DiscountDays,
                    DiscountPercent,
                ],
            ),
            Target::Table(table @ (Table::Orders | Table::Payments)) => {
                (&[table], &[Customer, Supplier, Type, Status])
            }
            Target::Table(Table::Inventory) => (&[Table::Inventory], &[Value]),
            Target::Table(table) => (&[table], &[]),
            Target::Statement => (
                &[],
                &[
                    Date, Amount, MoneyIn, MoneyOut, Fee, Direction, Balance, Text, Reference, Account,
                    Currency, Status, Card,
                ],
            ),
            _ => (&[], &[]),
        };
        let mut fields = Vec::new();
        for field in tables.iter().flat_map(|table| schema::fields(*table)).chain(more.iter().copied()) {
            fields.extend((!fields.contains(&field)).then_some(field));
        }
        fields
    }

    /// Each needs one of its fields.
    pub fn needs(self) -> Vec<&'static [Field]> {
        use Field::*;
        match self {
            _ if self.is_ledger() => {
                vec![&[Issued], &[OpenAmount, Amount], &[Invoice, Customer, Supplier, Party]]
            }
            Target::Table(Table::Orders) => vec![&[Order], &[Date], &[OpenAmount]],
            Target::Table(Table::Payments) => vec![&[Date], &[Amount]],
            Target::Table(Table::Inventory) => vec![&[Sku, Description], &[OnHand], &[UnitCost, Value]],
            Target::Table(table) => schema::needed(table).chunks(1).collect(),
            Target::Statement => vec![&[Date], &[Amount, MoneyIn, MoneyOut]],
            _ => Vec::new(),
        }
    }
}

impl Layout {
    /// The headings that may hold a field, the best first.
    pub fn headings(&self, field: Field) -> &[Heading] {
        self.columns.get(field.name()).map_or(&[], Vec::as_slice)
    }
}

/// Those that name the file, or else those that name none.
pub fn for_file<'a>(own: &'a [Layout], file: &'a str) -> impl Iterator<Item = &'a Layout> + Clone {
    let names_it =
        move |it: &Layout| it.files.iter().flatten().any(|name| name.to_lowercase() == file.to_lowercase());
    let is_named = own.iter().any(names_it);
    own.iter().filter(move |it| if is_named { names_it(it) } else { it.files.is_none() })
}

pub fn read_own(file: &str, text: &str) -> Result<Layout, String> {
    let layout = read(file, text)?;
    Ok(Layout {
        rank: Rank::Own,
        name: if layout.name.is_empty() { file.to_owned() } else { layout.name.clone() },
        ..layout
    })
}

fn read(file: &str, text: &str) -> Result<Layout, String> {
    let explain = |error: toml::de::Error| {
        let line =
            newlines(text.as_bytes().get(..error.span().map_or(0, |span| span.start)).unwrap_or_default())
                + 1;
        format!("{file} line {line}: {}", error.message())
    };
    // Alone first, so that a fault has its line.
    toml::from_str::<Layout>(text).map_err(explain)?;
    let layout: Layout =
        with_base(text).map_err(|why| format!("{file}: {why}"))?.try_into().map_err(explain)?;
    let fields: Vec<_> = layout.table.fields().into_iter().map(Field::name).collect();
    if let Some(unknown) = layout.columns.keys().find(|key| !fields.contains(&key.as_str())) {
        let hint = nearest(unknown, fields.iter().copied())
            .map_or(format!("use {}", fields.join(", ")), |it| format!("is it `{it}`?"));
        return Err(format!("{file}: {} is no field of {}; {hint}", quoted(unknown), layout.table.name()));
    }
    Ok(Layout { rank: if layout.extends.is_some() { Rank::System } else { Rank::General }, ..layout })
}

fn with_base(text: &str) -> Result<toml::Table, String> {
    let own: toml::Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
    let Some(name) = own.get("extends").and_then(toml::Value::as_str) else { return Ok(own) };
    let base = FILES
        .iter()
        .find(|(known, _)| *known == name)
        .ok_or_else(|| format!("{} is no built-in layout", quoted(name)))?;
    let mut merged = with_base(base.1)?;
    merged.retain(|key, _| !["name", "requires", "unless", "despite", "title"].contains(&key));
    for (key, value) in own {
        match (merged.get_mut(&key), value) {
            (Some(toml::Value::Table(known)), toml::Value::Table(more)) => known.extend(more),
            (_, value) => drop(merged.insert(key, value)),
        }
    }
    Ok(merged)
}
