//! P10 and P90 around the forecast, and the chance of falling under the minimum.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};
use wco_ledger::{Line, Money, Side, words};
use wco_report::{Band, Bands};

use crate::spread::Z;
use crate::{DAYS, Engine, WEEKS};

const PATHS: usize = 4_000;
const SEED: u64 = 13;

/// `closing` is each week's closing cash, or empty without accounts.
pub(crate) fn bands(engine: &Engine, closing: &[Money]) -> Vec<Bands> {
    let (currency, receivables) = (engine.books.currency(), engine.outlook(Side::Receivable));
    let [open, later] = [Line::OpenReceivables, Line::FutureSales].map(|line| engine.line(line).weekly());
    let owed: Money = receivables.open.iter().map(|expected| expected.owed).sum();
    let doubts = Doubt::by_day(engine);
    let around = |amount: Money, deviation: f64| [-Z, Z].map(|z| amount + currency.round_f64(z * deviation));
    let of_week = |week: usize| {
        let [low, high] = around(open[week], receivables.spread.open[week]);
        let open_receivables = Band { p10: Some(low.max(Money::ZERO)), p90: Some(high.min(owed)) };
        let all = open[week] + later[week];
        let [low, high] = around(all, receivables.spread.weekly[week]);
        let receipts = Band { p10: Some(low.max(Money::ZERO).min(all)), p90: Some(high) };
        let doubt = doubts[7 * week + 6];
        let [p10, p90] =
            [-doubt.fall(Z), doubt.rise(Z)].map(|by| Some(*closing.get(week)? + currency.round_f64(by)));
        Bands { open_receivables, receipts, closing_cash: Band { p10, p90 } }
    };
    (0..WEEKS).map(of_week).collect()
}

pub(crate) fn distance_to_p10(engine: &Engine) -> Vec<Money> {
    Doubt::by_day(engine).into_iter().map(|doubt| engine.books.currency().round_f64(doubt.fall(Z))).collect()
}

/// About one day's closing cash.
#[derive(Clone, Copy)]
struct Doubt {
    deviation: f64,
    /// The part that is on payments.
    on_payments: f64,
    /// Expected up to that day. No more than all of it can fail to come.
    receipts: f64,
    /// The most that could come on top: the rest of what is owed, and new sales over again.
    windfall: f64,
}

impl Doubt {
    /// Receipts and payments are taken to err independently. Within a week, variance grows evenly.
    fn by_day(engine: &Engine) -> Vec<Doubt> {
        let (lines, mut receipts) =
            ([Line::OpenReceivables, Line::FutureSales].map(|line| engine.line(line)), 0.0);
        let mut windfall =
            engine.outlook(Side::Receivable).open.iter().map(|it| it.owed).sum::<Money>().to_f64();
        let on = |day: usize| {
            let [on_receipts, on_payments] = Side::BOTH.map(|side| {
                let (to_date, part) = (&engine.outlook(side).spread.to_date, (day % 7 + 1) as f64 / 7.0);
                let before = (day / 7).checked_sub(1).map_or(0.0, |week| to_date[week]);
                (part * to_date[day / 7].powi(2) + (1.0 - part) * before.powi(2)).sqrt()
            });
            receipts += (lines[0].0[day] + lines[1].0[day]).to_f64();
            windfall += (lines[1].0[day] - lines[0].0[day]).to_f64();
            Doubt {
                windfall: windfall.max(0.0),
                deviation: on_receipts.hypot(on_payments),
                on_payments,
                receipts: receipts.max(0.0),
            }
        };
        (0..DAYS).map(on).collect()
    }

    /// How far cash is under its forecast in an outcome that is `z` standard deviations bad.
    fn fall(self, z: f64) -> f64 {
        (z * self.deviation).min(self.receipts + z * self.on_payments)
    }

    fn rise(self, z: f64) -> f64 {
        (z * self.deviation).min(self.windfall + z * self.on_payments)
    }

    /// How many standard deviations bad an outcome must be to use up `room`.
    fn headroom(self, room: f64) -> f64 {
        let times = |room: f64, deviation: f64| {
            if room == 0.0 && deviation == 0.0 { f64::INFINITY } else { room / deviation }
        };
        times(room, self.deviation).max(times(room - self.receipts, self.on_payments))
    }
}

/// The chance that each week's lowest close is under the minimum, and that any is. None without accounts.
///
/// The second comes from seeded paths on one thread, in which each week's error carries over to the next
/// as it did in the replay.
pub(crate) fn chances_under_minimum(engine: &Engine, daily_cash: &[Money]) -> Option<(Vec<f64>, f64)> {
    let (normal, minimum) = (Normal::standard(), engine.books.settings.minimum_cash);
    let daily: Vec<_> = daily_cash
        .iter()
        .zip(Doubt::by_day(engine))
        .map(|(&cash, doubt)| doubt.headroom((cash - minimum).to_f64()))
        .collect();
    let headroom: Vec<_> = daily.chunks(7).filter_map(|days| days.iter().copied().reduce(f64::min)).collect();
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
