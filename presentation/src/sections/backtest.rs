//! How the forecast and the reorder points would have done on the company's own past.

use wco_ledger::{Currency, words};
use wco_report::{
    Backtest, ClosingBacktest, Errors, Horizon, LedgerBacktest, Method, MethodErrors, StockBacktest,
};

use crate::charts::{Bar, Fill, ReplayChart, Scale};
use crate::parts::{Block, Cell, Section, Table};

pub fn sections(backtest: &Backtest) -> Vec<Section> {
    let places = [("receipts-replayed", "Receipts, replayed"), ("payments-replayed", "Payments, replayed")];
    let ledgers = places.into_iter().zip([&backtest.receipts, &backtest.payments]);
    let ledgers = ledgers.filter_map(|((id, title), it)| {
        Some(Section::new(id, title, ledger(it.as_ref()?, backtest.currency)))
    });
    let stock = backtest
        .stock
        .iter()
        .map(|it| Section::new("stock-replayed", "Stock, replayed", stock(it, backtest.currency)));
    let notes = backtest.findings.iter().map(|finding| Block::Lead(finding.message.clone()));
    let notes = (!backtest.findings.is_empty())
        .then(|| Section::new("backtest-notes", "Notes on the backtest", notes));
    closing(backtest).into_iter().chain(ledgers).chain(stock).chain(notes).collect()
}

pub fn closing(backtest: &Backtest) -> Option<Section> {
    let closing = backtest.closing_cash.as_ref()?;
    let share = |value: Option<f64>| value.map(words::percent);
    let table = Table::of("The miss on a week’s closing cash", &closing.horizons)
        .label("Weeks ahead", |it| it.horizon.label())
        .figure("Forecast", |it| share(it.error))
        .figure("Its bias", |it| share(it.bias))
        .figure("Last 13 weeks’ mean", |it| share(it.recent_mean_error))
        .figure("Inside the band", |it| share(it.coverage))
        .note(ClosingBacktest::MEANING.to_owned());
    Some(Section::new(
        "cash-replayed",
        "Closing cash, replayed",
        [Block::Lead(closing.summary()), table.block()],
    ))
}

fn ledger(ledger: &LedgerBacktest, currency: Currency) -> Vec<Block> {
    let mut blocks = vec![Block::Lead(ledger.summary())];
    blocks.extend(ReplayChart::new(&ledger.forecasts, currency).map(|chart| Block::Replay(Box::new(chart))));
    let whole = |it: &MethodErrors| it.horizons.first()?.error;
    let scale = Scale::covering(ledger.open.iter().chain(&ledger.all).filter_map(whole));
    for (at, (title, methods)) in ledger.comparisons().enumerate() {
        let fill = |it: &MethodErrors| if it.method == Method::Forecast { Fill::Accent } else { Fill::Muted };
        let cell = |errors: &Errors| Some(Cell::Noted(errors.error_in_words()?, errors.bias_in_words()?));
        let mut table = Table::of(format!("{title}: error, with bias beneath"), methods)
            .class("misses")
            .text("Method", |it| it.method.label())
            .bars("", |it| Some(Bar::new(scale, whole(it)?, fill(it))));
        for (at, head) in
            ["All weeks".to_owned()].into_iter().chain(Horizon::PARTS.map(Horizon::label)).enumerate()
        {
            table = table.figure(&head, |it| it.horizons.get(at).map_or(Some(Cell::from("")), cell));
        }
        blocks.push(
            table
                .dash("no cash moved in those weeks")
                .note((at == 0).then(|| Errors::MEANING.to_owned()))
                .block(),
        );
    }
    let whole = Scale::covering([1.0]);
    let coverage = Table::of("How often the P10 to P90 band held", &ledger.coverage)
        .class("bars")
        .text("Of", |it| it.of.label())
        .bars("", |it| Some(Bar::new(whole, it.share?, Fill::Accent).marked(whole, 0.8)))
        .figure("Held", |it| it.share.map(words::percent))
        .figure("Weeks", |it| words::number(it.weeks as f64, 0))
        .note("The tick is the aim, 80%.".to_owned());
    blocks.push(coverage.block());
    blocks
}

fn stock(stock: &StockBacktest, currency: Currency) -> [Block; 2] {
    let (methods, whole) = (Backtest::stock_methods(stock), Scale::covering([1.0]));
    let fill = |name| if name == methods[0].0 { Fill::Accent } else { Fill::Muted };
    let table = Table::of("Lead times whose demand was covered", &methods)
        .text("Method", |(name, _)| *name)
        .bars("", |&(name, it)| Some(Bar::new(whole, it.achieved, fill(name)).marked(whole, stock.target)))
        .figure("Covered", |(_, it)| words::percent(it.achieved))
        .figure("By value", |(_, it)| words::percent(it.by_value))
        .figure("Stock left", |(_, it)| words::money(it.stock_left, currency))
        .note("The tick is the target. Stock left is what remained at the end of a lead time, at cost, over all items.".to_owned());
    [Block::Lead(Backtest::stock_summary(stock)), table.block()]
}
