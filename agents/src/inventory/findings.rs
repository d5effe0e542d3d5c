//! What looks wrong in the stock list, and what it leaves unknown.

use rust_decimal::Decimal;
use wco_forecast::RunRate;
use wco_ledger::{Books, Finding, FindingCode, Id, Money, Share, Stock, words};
use wco_report::StockStatus;

use super::history::Known;
use super::kinds::Coverage;
use super::periods;
use super::position::{Position, cost};

/// Even makers of aircraft and spirits seldom hold more than two years' stock.
const MOST_LIKELY_DAYS: f64 = 730.0;

/// A reason not to trust the list as a whole.
pub(super) fn about_the_whole(books: &Books, stock: &Stock, positions: &[Position]) -> Option<Finding> {
    let file = books.file(stock.items.first()?.origin);
    if positions.iter().all(|position| position.on_hand == 0.0) {
        let message = format!(
            "Every item in {file} has nothing on hand, which looks wrong. Export the quantities again. Reorder points \
             do not depend on them, but no stock advice is given."
        );
        return Some(Finding::error(FindingCode::StockLooksWrong, message));
    }
    let value: Money = positions.iter().map(|position| position.value).sum();
    let usage = stock
        .items
        .iter()
        .zip(positions)
        .map(|(item, it)| Some(cost(item, it.demand()?.monthly, books.currency())));
    let (monthly, measure) = match RunRate::of(books).cogs.filter(|&cogs| cogs > Decimal::ZERO) {
        Some(cogs) => (cogs, "cost of goods sold"),
        None => (usage.sum::<Option<Money>>()?.decimal(), "usage"),
    };
    let days = RunRate::days(value, Share::NONE, Some(monthly)).filter(|&days| days > MOST_LIKELY_DAYS)?;
    let message = format!(
        "Stock of {} is {} years of {measure}, which looks wrong. Check the quantities, units and costs in {file}. \
         DIO and the cycle rest on it; the roadmap counts no cash from stock.",
        words::money(value, books.currency()),
        words::number(days / 365.0, 1),
    );
    Some(Finding::error(FindingCode::StockLooksWrong, message))
}

pub(super) fn gaps(
    books: &Books,
    stock: &Stock,
    known: Known,
    positions: &[Position],
    coverage: &Coverage,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let negative: Vec<_> = (0..stock.items.len()).map(|at| known.is_negative(at)).collect();
    if let Some(row) = stock.usage.iter().find(|row| negative[row.item.index()] && row.quantity < 0.0) {
        let message = format!(
            "Usage adds up to nothing or less for {}, starting with {} ({}), and is left out. Write what is used or \
             sold as a positive quantity, and only returns as negative.",
            words::count(negative.iter().filter(|&&is_negative| is_negative).count(), "item"),
            stock.item(row.item).sku,
            books.place(row.origin)
        );
        findings.push(Finding::warning(FindingCode::NegativeUsage, message));
    }
    let unknown = stock.items.iter().zip(positions);
    let (uncovered, unknown): (Vec<_>, Vec<_>) = unknown
        .filter(|(item, position)| position.status == StockStatus::Unknown && !item.is_work_in_progress())
        .partition(|(item, it)| !stock.usage.is_empty() && it.demand().is_none() && !coverage.covers(item));
    if let Some((first, _)) = uncovered.first() {
        let message = format!(
            "The usage does not cover {}, starting with {} ({}), so their demand is not known and none is called dead. \
             Add what is used or sold of them.",
            words::count(uncovered.len(), "item"),
            first.sku,
            books.place(first.origin)
        );
        findings.push(Finding::info(FindingCode::UsageNotCovering, message));
    }
    if let Some((first, _)) = unknown.first() {
        let message = format!(
            "There is no reorder point for {}, starting with {} ({}). Each needs a lead time, and either two months \
             of usage, or a monthly demand with its standard deviation.",
            words::count(unknown.len(), "item"),
            first.sku,
            books.place(first.origin)
        );
        findings.push(Finding::warning(FindingCode::NoReorderPoint, message));
    }
    if let Some(last) =
        stock.usage.iter().max_by_key(|usage| usage.date).filter(|it| periods::is_stale(it.date, books.as_of))
    {
        let message = format!(
            "The last usage is on {} ({}). The time since counts as no demand, which lowers reorder points and raises \
             excess. Export usage up to the books' date.",
            words::date(last.date),
            books.place(last.origin)
        );
        findings.push(Finding::warning(FindingCode::UsageStale, message));
    }
    findings
}
