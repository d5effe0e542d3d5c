//! The forecast and the reorder points, replayed on the company's own past.

use tokio::task::block_in_place;
use wco_forecast::Backtests;
use wco_ledger::{Books, Finding, FindingCode};
use wco_report::Backtest;

use crate::{Environment, Error, Event, Progress, RunRequest, earlier, run};

/// Asks no model and stores nothing.
pub async fn backtest(
    environment: &Environment,
    request: &RunRequest,
    progress: Progress,
) -> Result<Backtest, Error> {
    progress(Event::Reading);
    let (_, books) = block_in_place(|| run::read(request))?;

    let books = earlier::recall_all(books, environment).await;
    let mut backtest = replay(&books, &progress);
    backtest.findings.splice(0..0, books.findings.iter().filter(|it| !it.code.is_missing_table()).cloned());
    backtest.findings.sort_by_key(|finding| finding.level);
    Ok(backtest)
}

#[tracing::instrument(name = "backtest", skip_all, fields(kind = "CHAIN"))]
pub(crate) fn replay(books: &Books, progress: &Progress) -> Backtest {
    progress(Event::Backtesting);
    let Backtests { closing_cash, ledgers } = block_in_place(|| wco_forecast::backtest(books));
    let stock = block_in_place(|| books.stock.as_ref().map(|_| wco_agents::inventory::backtest(books)));
    let mut findings = Vec::new();
    let [receipts, payments] =
        ledgers.into_array().map(|part| part?.map_err(|finding| findings.push(finding)).ok());
    let closing_cash = closing_cash.and_then(|part| part.map_err(|finding| findings.push(finding)).ok());
    let stock = stock.and_then(|part| part.map_err(|finding| findings.push(finding)).ok());
    if [&books.receivables, &books.payables].iter().all(|it| it.is_none())
        && books.stock.is_none()
        && books.statements.is_empty()
    {
        let message = "There is nothing to backtest. Supply bank statements, receivables, payables, or inventory with its usage.";
        findings.push(Finding::warning(FindingCode::NothingToBacktest, message));
    }
    let (company, as_of, currency) = (books.settings.name.clone(), books.as_of, books.currency());
    Backtest { company, as_of, currency, closing_cash, receipts, payments, stock, findings }
}
