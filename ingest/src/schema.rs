//! The names of the books' files and of their columns.

use wco_ledger::Table::{self, *};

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

pub fn required(table: Table) -> &'static [&'static str] {
    match table {
        Receivables => &["invoice", "customer", "issued", "amount"],
        Payables => &["invoice", "supplier", "issued", "amount"],
        Payments => &["side", "invoice", "date", "amount"],
        Inventory => &["sku", "on_hand", "unit_cost"],
        Usage => &["sku", "date", "quantity"],
        Financials => &["month", "revenue", "cogs"],
        Accounts => &["account", "balance"],
        Schedule => &["name", "amount", "date"],
        Orders => &["side", "order", "party", "date", "open_amount"],
        Rates => &["date", "currency", "rate"],
        BenchmarkRates => &["date", "series", "rate"],
    }
}

/// The required ones first.
pub fn columns(table: Table) -> impl Iterator<Item = &'static str> {
    let optional = match table {
        Receivables => "due open_amount paid_on currency terms entity status disputed promised_on",
        Payables => "due open_amount paid_on currency terms entity status hold critical",
        Payments => "party kind entity",
        Inventory => {
            "description category supplier lead_time_days min_order monthly_demand monthly_demand_sd \
             annual_revenue reorder_point entity"
        }
        Financials => "purchases kind entity",
        Accounts => "bank entity currency minimum restricted iban bic",
        Schedule => "category repeat until account currency",
        Orders => "terms currency entity sku",
        Rates => "source",
        Usage | BenchmarkRates => "",
    };
    required(table).iter().copied().chain(optional.split_whitespace())
}
