//! Reads every table and puts the books together.

use enum_map::enum_map;
use wco_ledger::{Account, Books, Date, Finding, FindingCode, Id, Side, Table};

use crate::bank::accounts::Filed;
use crate::company::{Company, TermsMap};
use crate::export::Listed;
use crate::log::Log;
use crate::rates::{self, Rates};
use crate::sheet::Sheet;
use crate::{Error, Options, bank, ledger, schedule, schema, stock, tables, undated};

/// Books of either form, with their settings read and their rows still unread.
pub struct Input<'a> {
    pub company: Company,
    pub files: Vec<String>,
    /// Only those with rows.
    pub sheets: Vec<Sheet<'a>>,
    /// Translated from other systems' exports.
    pub listed: Vec<Listed>,
    pub statements: Vec<Filed>,
    /// Of each export that gives its own.
    pub dates: Vec<(String, Date)>,
    pub is_json: bool,
    pub log: Log,
}

impl Input<'_> {
    pub fn new(company: Company, is_json: bool, log: Log) -> Self {
        let (files, sheets, listed, statements, dates) = Default::default();
        Input { company, files, sheets, listed, statements, dates, is_json, log }
    }

    fn date(&mut self, options: &Options) -> Date {
        let as_of = options.as_of.or(self.company.as_of).or(self.own_date()).unwrap_or_else(|| {
            let advice = "Set as_of in the books, or pass --as-of.";
            let message =
                format!("The books give no date, so they are read as of today, {}. {advice}", options.today);
            self.log.findings.push(Finding::warning(FindingCode::AsOfToday, message));
            options.today
        });
        self.log.findings.extend(self.differing_dates(as_of));
        as_of
    }
}

/// A sheet for each table, with any further files' rows after its own.
fn sheets_of(listed: Vec<Listed>, files: &[String]) -> Vec<Sheet<'_>> {
    let mut sheets: Vec<Sheet<'_>> = Vec::new();
    for Listed { table, file, headers, records } in listed {
        let sheet = Sheet::from_list(table, (&files[file.index()], file), None, headers, records);
        match sheets.iter_mut().find(|it| it.table == table) {
            Some(first) => first.more.push(sheet),
            None => sheets.push(sheet),
        }
    }
    sheets
}

/// From the accounts table, or else from the bank's statements.
fn accounts(
    table: Option<&Sheet<'_>>,
    statements: &[Vec<Filed>],
    context: &Context<'_>,
    log: &mut Log,
) -> Vec<Account> {
    let rows = statements
        .iter()
        .filter_map(|it| bank::accounts::row(it, context.as_of, &mut log.findings))
        .collect();
    let from_bank = tables::accounts(sheets_of(rows, context.files).first(), context, log);
    let listed = tables::accounts(table, context, log);
    if listed.is_empty() {
        return from_bank;
    }
    log.findings
        .extend(from_bank.iter().filter_map(|it| bank::accounts::compare(&listed, it, context.rates.home)));
    listed
}

/// What every table's reader needs to know.
pub struct Context<'a> {
    pub as_of: Date,
    pub rates: &'a Rates,
    pub terms: &'a TermsMap,
    /// By their ids.
    pub files: &'a [String],
}

pub fn books(mut input: Input<'_>, options: &Options) -> Result<Books, Error> {
    let as_of = input.date(options);
    let Input { mut company, files, sheets, listed, statements, is_json, mut log, .. } = input;
    let translated = sheets_of(listed, &files);
    let sheet = |table| sheets.iter().chain(&translated).find(|sheet| sheet.table == table);
    let rates = Rates::read(sheet(Table::Rates), company.settings.currency, as_of, &mut log);
    if let Some(interest) = &company.interest {
        rates::tie_cost_of_capital(
            &mut company.settings,
            interest,
            sheet(Table::BenchmarkRates),
            as_of,
            &mut log,
        );
    }
    let context = &Context { as_of, rates: &rates, terms: &company.terms, files: &files };

    let payments = ledger::Payments::read(sheet(Table::Payments), &mut log);
    let read = |side: Side, log: &mut Log| ledger::read(side, sheet(side.table()), &payments, context, log);
    let read_stock = |log: &mut Log| stock::read(sheet(Table::Inventory), sheet(Table::Usage), context, log);
    let (receivables, (payables, stock)) = log
        .join(|log| read(Side::Receivable, log), |log| log.join(|log| read(Side::Payable, log), read_stock));

    let statements = bank::accounts::sorted(statements, rates.home, &mut log.findings);
    let accounts = accounts(sheet(Table::Accounts), &statements, context, &mut log);
    let ledgers = enum_map! { Side::Receivable => receivables.as_ref(), Side::Payable => payables.as_ref() };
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
        statements: statements.into_iter().flat_map(bank::accounts::distinct).collect(),
        rates: rates.known,
        files: files.clone(),
        slots: Vec::new(),
        findings: Vec::new(),
        skipped_rows: log.skipped_rows,
        settings: company.settings,
        earlier: Vec::new(),
        scenario: None,
        overrides: Vec::new(),
        edits: Vec::new(),
        intercompany: Default::default(),
    };
    log.findings
        .extend(company.as_of.filter(|&own| own != as_of).and_then(|own| undated::finding(&books, own)));
    log.findings.extend(company.findings);
    log.findings.extend(company.control.findings(&books));
    // After the control totals, which are of whole ledgers.
    log.findings.extend(books.set_aside_intercompany());
    log.findings.extend(rates::stale(&books));
    log.findings.extend(missing_tables(&books, is_json));
    books.findings = log.close(options.skip_bad_rows)?;
    Ok(books)
}

fn missing_tables(books: &Books, is_json: bool) -> impl Iterator<Item = Finding> {
    let needs = [
        (
            books.receivables.is_none(),
            Table::Receivables,
            FindingCode::MissingReceivables,
            "ar_invoices",
            "DSO, aging or collections",
        ),
        (
            books.payables.is_none(),
            Table::Payables,
            FindingCode::MissingPayables,
            "ap_invoices",
            "DPO, discounts or bills to pay",
        ),
        (
            books.stock.is_none(),
            Table::Inventory,
            FindingCode::MissingInventory,
            "skus",
            "DIO or stock advice",
        ),
        (
            books.actual_months().next().is_none(),
            Table::Financials,
            FindingCode::MissingFinancials,
            "monthly_revenue and monthly_cogs",
            "DSO, DIO, DPO or CCC",
        ),
        (
            books.accounts.is_empty(),
            Table::Accounts,
            FindingCode::MissingAccounts,
            "opening_cash_balance",
            "cash balance in the forecast",
        ),
    ];
    needs.into_iter().filter(|(is_missing, ..)| *is_missing).map(move |(_, table, code, keys, figures)| {
        let name = table.name();
        let what = if table == Table::Financials { "a finished month of financials" } else { name };
        let file = || format!("{name}.csv with the columns {}", schema::required(table).join(", "));
        let supply = if is_json { keys.to_owned() } else { file() };
        Finding::warning(code, format!("Without {what} there is no {figures}. Supply {supply}."))
    })
}
