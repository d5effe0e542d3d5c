//! A backtest as tables: each method's error by horizon, the bands' coverage and the service achieved.

use wco_ledger::{Currency, words};
use wco_report::{Backtest, Errors, Horizon, LedgerBacktest, MethodErrors, StockBacktest};

use super::{MISSING, Page, Tone};

pub fn add(page: &mut Page, backtest: &Backtest) {
    page.plain(wco_presentation::plain_closing_backtest(backtest));
    for (title, ledger) in backtest.ledgers() {
        page.heading(&format!("{title}, replayed"));
        self::ledger(page, ledger);
    }
    if let Some(stock) = &backtest.stock {
        page.heading("Reorder points, replayed");
        self::stock(page, stock, backtest.currency);
    }
    page.gap();
    backtest.findings.iter().for_each(|finding| page.item(Tone::Caution, "- ", &finding.message));
    if backtest.ledgers().next().is_some() {
        page.gap();
        page.item(Tone::Quiet, "", Errors::MEANING);
    }
}

fn ledger(page: &mut Page, ledger: &LedgerBacktest) {
    page.item(Tone::Plain, "  ", &ledger.summary());
    for (title, methods) in ledger.comparisons() {
        page.gap();
        errors(page, title, methods);
    }
    page.gap();
    let rows = ledger.coverage.iter().map(|it| {
        let share = it.share.map_or(MISSING.to_owned(), words::percent);
        vec![it.of.label().to_owned(), share, words::number(it.weeks as f64, 0)]
    });
    page.table(&["Inside the P10 to P90 band (aim: 80%)", ">Share", ">Weeks"], rows);
}

/// Errors and biases side by side would not fit the page, so each method has a row for each.
fn errors(page: &mut Page, title: &str, methods: &[MethodErrors]) {
    let horizons =
        Horizon::PARTS.map(|it| format!(">{}", it.label().trim_start_matches(char::is_alphabetic)));
    let heads: Vec<_> =
        [title.to_owned(), String::new(), ">All weeks".to_owned()].into_iter().chain(horizons).collect();
    let rows = methods.iter().flat_map(|it| {
        let row = |lead: [&str; 2], cell: fn(&Errors) -> Option<String>| {
            let cells = it.horizons.iter().map(|errors| cell(errors).unwrap_or(MISSING.to_owned()));
            lead.map(str::to_owned).into_iter().chain(cells).collect()
        };
        [row([it.method.label(), "error"], Errors::error_in_words), row(["", "bias"], Errors::bias_in_words)]
    });
    page.table(&heads, rows);
}

fn stock(page: &mut Page, stock: &StockBacktest, currency: Currency) {
    page.item(Tone::Plain, "  ", &Backtest::stock_summary(stock));
    page.gap();
    let rows = Backtest::stock_methods(stock).map(|(name, it)| {
        vec![
            name.to_owned(),
            words::percent(it.achieved),
            words::percent(it.by_value),
            words::money(it.stock_left, currency),
        ]
    });
    page.table(&["", ">Lead times covered", ">By value", ">Stock left at their end"], rows);
}
