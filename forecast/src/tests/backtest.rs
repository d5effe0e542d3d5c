//! A backtest knows only the past.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wco_ledger::{Books, FindingCode, Line, Side};
use wco_report::{HistoryLevel, LedgerBacktest, Measure, Method};

use super::learned::{aging_reports, bills, lumpy};
use super::trade::{self, Row, TODAY, day};
use super::{books, engine, ledger_backtest};
use crate::backtest::past_forecasts;

fn with_history(rows: &[Row]) -> Books {
    books("", &[("receivables", &trade::ledger(rows, day(TODAY), true))])
}

fn error(backtest: &LedgerBacktest, method: Method) -> f64 {
    backtest.open.iter().find(|it| it.method == method).unwrap().horizons[0].error.unwrap()
}

#[test]
fn scrambling_the_future_changes_no_earlier_forecast() {
    let (cut, mut random) = (day(TODAY) - 70, ChaCha8Rng::seed_from_u64(1));
    let scramble = |mut row: Row| {
        if row.issued > cut {
            (row.party, row.amount) =
                (["Stranger", "Slow"][random.random_range(0..2)], random.random_range(1..90_000));
        }
        if row.paid_on > cut {
            row.paid_on = row.issued.max(cut + 1) + random.random_range(0..90);
        }
        row
    };
    let [plain, scrambled] =
        [trade::habits(), trade::habits().into_iter().map(scramble).collect()].map(|rows| {
            let books = with_history(&rows);
            past_forecasts(
                &books,
                Side::Receivable,
                books.receivables.as_ref().unwrap(),
                HistoryLevel::History,
            )
        });
    // The last nine were made after the cut.
    let before = plain.len() - 9;
    assert!(before >= 15);
    assert_eq!(plain[..before], scrambled[..before]);
    assert_ne!(plain[before], scrambled[before]);
}

#[test]
fn a_past_forecast_is_the_one_that_the_books_of_that_day_give() {
    let rows = trade::habits();
    let backtest = ledger_backtest(&with_history(&rows), Side::Receivable).unwrap();
    let past = backtest.forecasts[10];
    let then = engine(
        &format!("as_of = {}", past.made_on),
        &[("receivables", &trade::ledger(&rows, past.made_on, true))],
    );
    assert_eq!(past.expected, then.line(Line::OpenReceivables).weekly()[0]);
    let paid = rows.iter().filter(|row| (1..=7).contains(&(row.paid_on - past.made_on)));
    assert_eq!(past.actual.to_f64(), paid.map(|row| f64::from(row.amount)).sum::<f64>());
    for simple in [Method::DueDate, Method::DueDatePlusDelay, Method::AgingBuckets] {
        assert!(error(&backtest, Method::Forecast) < 0.7 * error(&backtest, simple), "{:?}", backtest.open);
    }
}

#[test]
fn aging_reports_are_backtested_on_their_own_dates_or_the_lack_is_named() {
    let inferred = ledger_backtest(&aging_reports(20, 7), Side::Receivable).unwrap();
    assert!(inferred.level == HistoryLevel::Inferred && inferred.all.is_empty());
    assert_eq!(inferred.forecasts.last().unwrap().made_on, day(TODAY) - 7);
    assert!(error(&inferred, Method::Forecast) < error(&inferred, Method::DueDate));
    assert_eq!(
        ledger_backtest(&aging_reports(3, 7), Side::Receivable).unwrap_err().code,
        FindingCode::NoReceivablesBacktest
    );
}

#[test]
fn on_lumpy_bills_the_forecast_matches_aging_buckets_and_its_band_holds_eight_weeks_in_ten() {
    let backtests = [1, 2, 3].map(|seed| {
        ledger_backtest(&books("", &[("payables", &bills(&lumpy(seed)))]), Side::Payable).unwrap()
    });
    for it in &backtests {
        // Every supplier is paid alike, so aging buckets are as good as a method can be.
        assert!(error(it, Method::Forecast) < 1.04 * error(it, Method::AgingBuckets), "{:?}", it.open);
    }
    for measure in [Measure::Open, Measure::All, Measure::AllToDate] {
        let shares = backtests.iter().flat_map(|it| &it.coverage).filter(|it| it.of == measure);
        let held = shares.map(|it| it.share.unwrap()).sum::<f64>() / 3.0;
        assert!((0.72..0.88).contains(&held), "{measure:?}: {held}");
    }
}
