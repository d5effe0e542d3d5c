//! Reads every table and puts the books together.

use std::sync::Arc;

use enum_map::enum_map;
use wco_ledger::{Account, Books, Date, FileId, Finding, FindingCode, Id, Side, Slot, Table};

use crate::bank::accounts::{Downloads, Filed};
use crate::bank::listed::AtBank;
use crate::company::{Company, TermsMap};
use crate::export::Listed;
use crate::log::Log;
use crate::rates::{self, Rates};
use crate::sheet::Sheet;
use crate::source::Source;
use crate::versions::{self, Chosen, Known};
use crate::{
    Answers, Error, Options, bank, dating, ledger, schedule, schema, slots, stock, synced, tables, undated,
};

/// Books of either form, with their settings read and their rows still unread.
pub struct Input<'a> {
    pub company: Company,
    /// By their ids.
    pub sources: Vec<Source>,
    /// Only those with rows.
    pub sheets: Vec<Sheet<'a>>,
    /// Translated from other systems' exports.
    pub listed: Vec<Listed>,
    pub statements: Vec<Filed>,
    /// What is amiss in each export, which matters only if it is used.
    pub logs: Vec<(FileId, Log)>,
    pub answers: Answers,
    pub is_json: bool,
    pub log: Log,
}

impl Input<'_> {
    pub fn new(company: Company, is_json: bool, log: Log) -> Self {
        Input {
            company,
            sources: Vec::new(),
            sheets: Vec::new(),
            listed: Vec::new(),
            statements: Vec::new(),
            logs: Vec::new(),
            answers: Answers::default(),
            is_json,
            log,
        }
    }
}

/// What every table's reader needs to know.
pub struct Context<'a> {
    pub as_of: Date,
    pub rates: &'a Rates,
    pub terms: &'a TermsMap,
    pub answers: &'a Answers,
    /// By their ids.
    pub files: &'a [String],
}

pub fn books(input: Input<'_>, options: &Options) -> Result<Books, Error> {
    let Input { mut company, sources, sheets, listed, mut statements, logs, answers, is_json, mut log } =
        input;
    let files: Vec<_> = sources.iter().map(|source| source.name.clone()).collect();
    let home = company.settings.currency;
    let known = Known { sources: &sources, answers: &answers, home, as_of: options.as_of.or(company.as_of) };
    let sheets = sheets.into_iter().chain(listed.into_iter().map(|it| sheet_of(it, &files))).collect();
    let mut chosen = versions::choose(sheets, known, &mut log);
    let booked = bank::synced::set_aside(&mut statements);
    let mut downloads = bank::downloads::by_account(statements, known, &mut log);
    let as_of = dating::as_of(&chosen, &downloads, known, options.today, &mut log);

    let rates = Rates::read(chosen.sheet(Table::Rates), home, as_of, &mut log);
    if let Some(interest) = &company.interest {
        let benchmarks = chosen.sheet(Table::BenchmarkRates);
        rates::tie_cost_of_capital(&mut company.settings, interest, benchmarks, as_of, &mut log);
    }
    let context = &Context { as_of, rates: &rates, terms: &company.terms, answers: &answers, files: &files };
    let months = versions::months::read(&chosen, known, context, &mut log);
    let balance_sheet = versions::balance_sheets::latest(known, &mut log);
    let is_used = |file: FileId| chosen.in_use().any(|it| it.id == file) && !months.replaced.contains(&file);
    logs.into_iter().filter(|(file, _)| is_used(*file)).for_each(|(_, own)| log.absorb(own));
    let mut slots = slots::of_tables(&chosen, known);
    let earlier = versions::earlier::snapshots(&mut chosen, known, context);
    chosen.keep_history(known);

    let accounts =
        accounts(chosen.sheet(Table::Accounts), &mut downloads, booked, &mut slots, known, context, &mut log);
    let mut books = Books {
        financials: months.figures,
        profit_and_loss: months.profit_and_loss,
        balance_sheet: balance_sheet.as_ref().map(|it| it.sheet.clone()),
        statements: downloads.into_iter().flat_map(Downloads::distinct).collect(),
        ..of_tables(&chosen, company.settings, accounts, context, &mut log)
    };
    let typed_on = chosen.sheet(Table::Accounts).and_then(|it| known.source(it.id).date().or(company.as_of));
    log.findings.extend(typed_on.and_then(|day| undated::cash_of_another_day(&books, day)));
    log.findings
        .extend(company.as_of.filter(|&own| own != as_of).and_then(|own| undated::finding(&books, own)));
    log.findings.extend(company.findings);
    log.findings.extend(company.control.findings(&books));
    log.findings.extend(company.unreconciled.iter().map(synced::Difference::finding));
    // After the control totals, which are of whole ledgers.
    log.findings.extend(books.set_aside_intercompany());
    let earlier: Vec<_> = earlier.into_iter().map(|it| Arc::new(it.with_outsiders(&books))).collect();
    books.add_earlier(earlier);
    slots.iter_mut().for_each(|slot| slots::count(slot, &books));
    slots.extend(slots::of_months(&books, &chosen, &months.replaced, known));
    slots.extend(balance_sheet.and_then(|it| slots::of_balance_sheet(&books, &it.in_use, known)));
    books.slots = slots;
    log.findings.extend(rates::stale(&books));
    log.findings.extend(bank::synced::unseen(&books));
    log.findings.extend(missing_tables(&books, is_json));
    books.findings = log.close(options.skip_bad_rows)?;
    Ok(books)
}

fn sheet_of(Listed { table, file, headers, records }: Listed, files: &[String]) -> Sheet<'_> {
    Sheet::from_list(table, (&files[file.index()], file), None, headers, records)
}

/// Books with their ledgers, inventory, orders and schedule.
fn of_tables(
    chosen: &Chosen<'_>,
    settings: wco_ledger::Settings,
    accounts: Vec<Account>,
    context: &Context<'_>,
    log: &mut Log,
) -> Books {
    let sheet = |table| chosen.sheet(table);
    let payments = ledger::Payments::read(sheet(Table::Payments), log);
    let read = |side: Side, log: &mut Log| ledger::read(side, sheet(side.table()), &payments, context, log);
    let read_stock = |log: &mut Log| stock::read(sheet(Table::Inventory), sheet(Table::Usage), context, log);
    let (receivables, (payables, stock)) = log
        .join(|log| read(Side::Receivable, log), |log| log.join(|log| read(Side::Payable, log), read_stock));
    let ledgers = enum_map! { Side::Receivable => receivables.as_ref(), Side::Payable => payables.as_ref() };
    let orders = tables::orders(sheet(Table::Orders), ledgers, context, log);
    Books {
        as_of: context.as_of,
        receivables,
        payables,
        stock,
        financials: Vec::new(),
        profit_and_loss: Vec::new(),
        balance_sheet: None,
        schedule: schedule::read(sheet(Table::Schedule), &accounts, context, log),
        orders,
        accounts,
        statements: Vec::new(),
        rates: context.rates.known.clone(),
        files: context.files.to_vec(),
        slots: Vec::new(),
        findings: Vec::new(),
        skipped_rows: log.skipped_rows,
        settings,
        earlier: Vec::new(),
        scenario: None,
        overrides: Vec::new(),
        edits: Vec::new(),
        rules: Vec::new(),
        schedule_entries: Vec::new(),
        adjustments: Vec::new(),
        revalued: Default::default(),
        intercompany: Default::default(),
    }
}

/// From the accounts table and the bank's statements, which a sync's `booked` fills in. Each account's statements get their slot.
fn accounts(
    table: Option<&Sheet<'_>>,
    downloads: &mut Vec<Downloads>,
    booked: Vec<Filed>,
    slots: &mut Vec<Slot>,
    known: Known<'_>,
    context: &Context<'_>,
    log: &mut Log,
) -> Vec<Account> {
    let mut at_bank = Vec::new();
    let mut balances = Vec::new();
    for downloads in downloads.iter_mut() {
        log.findings.extend(downloads.gaps());
        let row = downloads.row(context.as_of, &mut log.findings).map(|it| sheet_of(it, context.files));
        let account = tables::accounts(row.as_ref(), context, log).pop();
        balances.push(account.as_ref().map(|it| it.balance));
        at_bank.extend(account.map(|account| AtBank { account, downloads }));
    }
    let mut accounts = tables::accounts(table, context, log);
    if accounts.is_empty() {
        accounts.extend(at_bank.into_iter().map(|it| it.account));
    } else {
        bank::listed::update(&mut accounts, at_bank, context.as_of, known, log);
    }
    bank::synced::fill_in(downloads, booked, &accounts);
    let listed = |own: &Downloads| Some(accounts.iter().find(|it| own.last().statement.is_of(it))?.balance);
    balances.extend(downloads[balances.len()..].iter().map(listed));
    slots.extend(
        downloads.iter().zip(balances).filter_map(|(it, balance)| slots::of_account(it, balance, known)),
    );
    accounts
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
