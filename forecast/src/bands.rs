//! P10 and P90 around the forecast, and the chance of falling under the minimum.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};
use wco_ledger::{Line, Money, Side, words};
use wco_report::{Band, Bands};

use crate::spread::Z;
use crate::{Engine, WEEKS};

const PATHS: usize = 4_000;
const SEED: u64 = 13;

/// `closing` is each week's closing cash, or empty without accounts.
pub(crate) fn bands(engine: &Engine, closing: &[Money]) -> Vec<Bands> {
    let (currency, receivables) = (engine.books.currency(), engine.outlook(Side::Receivable));
    let [open, later] = [Line::OpenReceivables, Line::FutureSales].map(|line| engine.line(line).weekly());
    let owed: Money = receivables.open.iter().map(|expected| expected.owed).sum();
    let deviations = closing_deviations(engine);
    let around = |amount: Money, deviation: f64| [-Z, Z].map(|z| amount + currency.round_f64(z * deviation));
    let of_week = |week: usize| {
        let [low, high] = around(open[week], receivables.spread.open[week]);
        let open_receivables = Band { p10: Some(low.max(Money::ZERO)), p90: Some(high.min(owed)) };
        let all = open[week] + later[week];
        let [low, high] = around(all, receivables.spread.weekly[week]);
        let receipts = Band { p10: Some(low.max(Money::ZERO).min(all)), p90: Some(high) };
        let [p10, p90] =
            closing.get(week).map_or([None; 2], |&cash| around(cash, deviations[week]).map(Some));
        Bands { open_receivables, receipts, closing_cash: Band { p10, p90 } }
    };
    (0..WEEKS).map(of_week).collect()
}

/// Receipts and payments are taken to err independently.
fn closing_deviations(engine: &Engine) -> [f64; WEEKS] {
    let [receipts, payments] = Side::BOTH.map(|side| engine.outlook(side).spread.to_date);
    std::array::from_fn(|week| receipts[week].hypot(payments[week]))
}

/// The chance that each week's lowest close is under the minimum, and that any is. None without accounts.
///
/// The second comes from seeded paths on one thread, in which each week's error carries over to the next
/// as it did in the replay.
pub(crate) fn chances_under_minimum(engine: &Engine, daily_cash: &[Money]) -> Option<(Vec<f64>, f64)> {
    let (normal, deviations) = (Normal::standard(), closing_deviations(engine));
    let headroom = |(days, deviation): (&[Money], f64)| {
        let room = *days.iter().min()? - engine.books.settings.minimum_cash;
        Some(if room.is_zero() && deviation == 0.0 { f64::INFINITY } else { room.to_f64() / deviation })
    };
    let headroom: Vec<_> = daily_cash.chunks(7).zip(deviations).filter_map(headroom).collect();
    let weekly: Vec<_> = headroom.iter().map(|room| normal.cdf(-room)).collect();
    let likeliest = weekly.iter().copied().reduce(f64::max)?;

    let (kept, mut random) =
        (engine.outlook(Side::Receivable).spread.persistence, ChaCha8Rng::seed_from_u64(SEED));
    let mut draw = || normal.inverse_cdf(random.random_range(f64::EPSILON..1.0));
    let mut falls_under = || {
        let mut error = draw();
        headroom.iter().any(|&room| {
            error = kept * error + (1.0 - kept * kept).sqrt() * draw();
            error < -room
        })
    };
    let any = (0..PATHS).filter(|_| falls_under()).count() as f64 / PATHS as f64;
    Some((
        weekly.into_iter().map(|chance| words::round(chance, 2)).collect(),
        words::round(any.max(likeliest), 2),
    ))
}

pub(crate) fn method(engine: &Engine) -> String {
    let tested =
        |side: &Side| engine.outlook(*side).learned.as_ref().is_some_and(|it| it.calibration.weeks > 0);
    let assumed = "takes each open invoice as paid whole in one week, with a correlation of 0.3 within a customer, \
                   and allows 10% either way on future business";
    match Side::BOTH.each_ref().map(tested) {
        [true, true] => "The P10 to P90 band is sized to hold eight in ten of this company's own past errors, on receipts and on payments.".to_owned(),
        [true, false] => "The P10 to P90 band is sized to hold eight in ten of this ledger's past errors on receipts. It takes open bills as certain, and allows 10% either way on future purchases.".to_owned(),
        [false, true] => format!("The P10 to P90 band is sized to past errors on payments. On receipts it is not calibrated: it {assumed}."),
        [false, false] => format!("The P10 to P90 band is not calibrated against past errors. It {assumed}."),
    }
}
