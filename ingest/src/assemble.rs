//! Reads every table and puts the books together.

use wco_ledger::{Books, Date, Finding, Side, Table};

use crate::company::{Company, TermsMap};
use crate::log::Log;
use crate::rates::Rates;
use crate::sheet::Sheet;
use crate::{Error, Options, ledger, schedule, schema, stock, tables, undated};

/// Books of either form, with their settings read and their rows still unread.
pub struct Input<'a> {
    pub company: Company,
    pub files: Vec<String>,
    /// Only those with rows.
    pub sheets: Vec<Sheet<'a>>,
    pub is_json: bool,
    pub log: Log,
}

/// What every table's reader needs to know.
pub struct Context<'a> {
    pub as_of: Date,
    pub rates: &'a Rates,
    pub terms: &'a TermsMap,
}

pub fn books(input: Input<'_>, options: &Options) -> Result<Books, Error> {
    let Input { company, files, sheets, is_json, mut log } = input;
    let sheet = |table| sheets.iter().find(|sheet| sheet.table == table);
    let as_of = options.as_of.or(company.as_of).unwrap_or_else(|| {
        let advice = "Set as_of in the books, or pass --as-of.";
        let message =
            format!("The books give no date, so they are read as of today, {}. {advice}", options.today);
        log.findings.push(Finding::warning("as_of_today", message));
        options.today
    });
    let rates = Rates::read(sheet(Table::Rates), company.settings.currency, as_of, &mut log);
    let context = &Context { as_of, rates: &rates, terms: &company.terms };

    let payments = ledger::Payments::read(sheet(Table::Payments), &mut log);
    let read = |side: Side, log: &mut Log| ledger::read(side, sheet(side.table()), &payments, context, log);
    let read_stock = |log: &mut Log| stock::read(sheet(Table::Inventory), sheet(Table::Usage), context, log);
    let (receivables, (payables, stock)) = log
        .join(|log| read(Side::Receivable, log), |log| log.join(|log| read(Side::Payable, log), read_stock));

    let accounts = tables::accounts(sheet(Table::Accounts), context, &mut log);
    let ledgers = [receivables.as_ref(), payables.as_ref()];
    let orders = tables::orders(sheet(Table::Orders), ledgers, context, &mut log);
    let mut books = Books {
        as_of,
        receivables,
        payables,
        stock,
        financials: tables::financials(sheet(Table::Financials), context, &mut log),
        schedule: schedule::read(sheet(Table::Schedule), &accounts, context, &mut log),
        orders,
        accounts,
        rates: rates.known,
        files,
        findings: Vec::new(),
        skipped_rows: log.skipped_rows,
        settings: company.settings,
        earlier: Vec::new(),
        scenario: None,
    };
    log.findings
        .extend(company.as_of.filter(|&own| own != as_of).and_then(|own| undated::finding(&books, own)));
    log.findings.extend(company.findings);
    log.findings.extend(missing_tables(&books, is_json));
    books.findings = log.close(options.skip_bad_rows)?;
    Ok(books)
}

fn missing_tables(books: &Books, is_json: bool) -> impl Iterator<Item = Finding> {
    let needs = [
        (books.receivables.is_none(), Table::Receivables, "ar_invoices", "DSO, aging or collections"),
        (books.payables.is_none(), Table::Payables, "ap_invoices", "DPO, discounts or bills to pay"),
        (books.stock.is_none(), Table::Inventory, "skus", "DIO or stock advice"),
        (
            books.actual_months().next().is_none(),
            Table::Financials,
            "monthly_revenue and monthly_cogs",
            "DSO, DIO, DPO or CCC",
        ),
        (books.accounts.is_empty(), Table::Accounts, "opening_cash_balance", "cash balance in the forecast"),
    ];
    needs.into_iter().filter(|(is_missing, ..)| *is_missing).map(move |(_, table, keys, figures)| {
        let name = table.name();
        let what = if table == Table::Financials { "a finished month of financials" } else { name };
        let file = || format!("{name}.csv with the columns {}", schema::required(table).join(", "));
        let supply = if is_json { keys.to_owned() } else { file() };
        Finding::warning(
            &format!("missing_{name}"),
            format!("Without {what} there is no {figures}. Supply {supply}."),
        )
    })
}
