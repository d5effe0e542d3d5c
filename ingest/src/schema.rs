//! The names of the books' files and of their columns.

use wco_ledger::Table::{self, *};

use crate::field::Field;

pub const COMPANY: &str = "company.toml";
pub const ANSWERS: &str = "answers.toml";

pub const TABLES: [Table; 11] = [
    Receivables,
    Payables,
    Payments,
    Inventory,
    Usage,
    Financials,
    Accounts,
    Schedule,
    Orders,
    Rates,
    BenchmarkRates,
];

/// What a file in the books' folder is, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Company,
    Table(Table),
    Layout,
    Answers,
    /// It is known by what it holds.
    Other,
    /// It may be meant as books, but is in no format that is read.
    Unread,
}

pub fn role(file_name: &str) -> Option<Role> {
    let name = file_name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let table = TABLES.into_iter().find(|table| table.name() == stem.trim());
    match (table, extension) {
        _ if name == COMPANY => Some(Role::Company),
        _ if name == ANSWERS => Some(Role::Answers),
        // Hidden files, a spreadsheet's locks, and notes.
        _ if name.starts_with(['.', '~'])
            || ["readme", "license", "licence", "source", "makefile"].contains(&stem) =>
        {
            None
        }
        _ if name.ends_with(crate::export::layout::SUFFIX) => Some(Role::Layout),
        (Some(table), "csv" | "tsv") => Some(Role::Table(table)),
        (Some(_), "json") | (_, "ods" | "xlsb" | "numbers" | "pdf" | "zip" | "doc" | "docx") => {
            Some(Role::Unread)
        }
        (
            _,
            "toml" | "json" | "md" | "html" | "png" | "jpg" | "jpeg" | "db" | "db-wal" | "db-shm" | "sqlite"
            | "sqlite-wal" | "sqlite-shm" | "ini" | "log" | "bak" | "tmp" | "py" | "sh",
        ) => None,
        _ => Some(Role::Other),
    }
}

pub fn is_json(file_name: &str) -> bool {
    file_name.to_lowercase().ends_with(".json")
}

/// The columns that a table must have.
pub fn needed(table: Table) -> &'static [Field] {
    use Field::*;
    match table {
        Receivables => &[Invoice, Customer, Issued, Amount],
        Payables => &[Invoice, Supplier, Issued, Amount],
        Payments => &[Side, Invoice, Date, Amount],
        Inventory => &[Sku, OnHand, UnitCost],
        Usage => &[Sku, Date, Quantity],
        Financials => &[Month, Revenue, Cogs],
        Accounts => &[Account, Balance],
        Schedule => &[Name, Amount, Date],
        Orders => &[Side, Order, Party, Date, OpenAmount],
        Rates => &[Date, Currency, Rate],
        BenchmarkRates => &[Date, Series, Rate],
    }
}

/// The needed ones first.
pub fn fields(table: Table) -> impl Iterator<Item = Field> {
    use Field::*;
    let optional: &[Field] = match table {
        Receivables => {
            &[Due, OpenAmount, PaidOn, Currency, Terms, Entity, Status, Disputed, PromisedOn, Shipped]
        }
        Payables => &[Due, OpenAmount, PaidOn, Currency, Terms, Entity, Status, Hold, HoldEnds, Critical],
        Payments => &[Party, Kind, Entity],
        Inventory => &[
            Description,
            Category,
            Supplier,
            LeadTimeDays,
            MinOrder,
            MonthlyDemand,
            MonthlyDemandSd,
            AnnualRevenue,
            ReorderPoint,
            Entity,
            Kind,
        ],
        Financials => &[Purchases, Kind, Entity],
        Accounts => &[Bank, Entity, Currency, Minimum, Restricted, Iban, Bic],
        Schedule => &[Category, Repeat, Until, Account, Currency, Movable],
        Orders => &[Terms, Currency, Entity, Sku],
        Rates => &[Source],
        Usage | BenchmarkRates => &[],
    };
    needed(table).iter().chain(optional).copied()
}

/// The headings of [`needed`].
pub fn required(table: Table) -> Vec<&'static str> {
    needed(table).iter().map(|field| field.name()).collect()
}

/// The headings of [`fields`].
pub fn columns(table: Table) -> impl Iterator<Item = &'static str> {
    fields(table).map(Field::name)
}
