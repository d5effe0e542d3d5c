//! P10 and P90 around the forecast, and the chance of falling under the minimum.

use enum_map::enum_map;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};
use wco_ledger::{Line, Money, Side, words};
use wco_report::{Band, Bands};

use crate::closing::variance_outside;
use crate::spread::{Margins, Spread, Z};
use crate::{DAYS, Engine, WEEKS};

const PATHS: usize = 4_000;
const SEED: u64 = 13;

/// `closing` is each week's closing cash, or empty without accounts.
pub(crate) fn bands(engine: &Engine, closing: &[Money]) -> Vec<Bands> {
    let currency = engine.books.currency();
    let spread = &engine.spreads[Side::Receivable];
    let [open, later] =
        [Line::OpenReceivables, Line::FutureSales].map(|line| engine.weekly(engine.line(line)));
    let owed = owed_to_us(engine);
    let errors = ClosingError::by_day(engine);
    let around = |amount: Money, it: Margins| [-it.below, it.above].map(|by| amount + currency.round_f64(by));
    let of_week = |(week, days): (usize, std::ops::Range<usize>)| {
        // Margins are known for whole weeks from the books' date, and a short week has its share of the variance.
        let part = (days.len() as f64 / 7.0).sqrt();
        let near = |all: &[Margins]| all[(days.start + days.end - 1) / 14];
        let around =
            |amount, it: Margins| around(amount, Margins { below: it.below * part, above: it.above * part });
        let [low, high] = around(open[week], near(&spread.open));
        let open_receivables = Band { p10: Some(low.max(Money::ZERO)), p90: Some(high.min(owed)) };
        let all = open[week] + later[week];
        let [low, high] = around(all, near(&spread.weekly));
        let receipts = Band { p10: Some(low.max(Money::ZERO).min(all)), p90: Some(high) };
        let ClosingError { down, up } = errors[days.end - 1];
        let [p10, p90] = [-down.at(Z), up.at(Z)].map(|by| Some(*closing.get(week)? + currency.round_f64(by)));
        Bands { open_receivables, receipts, closing_cash: Band { p10, p90 } }
    };
    engine.weeks().into_iter().enumerate().map(of_week).collect()
}

pub(crate) fn distance_to_p10(engine: &Engine) -> Vec<Money> {
    ClosingError::by_day(engine)
        .into_iter()
        .map(|it| engine.books.currency().round_f64(it.down.at(Z)))
        .collect()
}

fn owed_to_us(engine: &Engine) -> Money {
    engine.outlook(Side::Receivable).open.iter().map(|expected| expected.owed).sum()
}

/// The distribution of one day's closing cash about its forecast: half of a normal distribution on each side.
#[derive(Clone, Copy)]
struct ClosingError {
    down: Tail,
    up: Tail,
}

/// One side of that distribution. Receipts and payments are taken to err independently.
#[derive(Clone, Copy)]
struct Tail {
    receipts: Part,
    payments: Part,
}

/// What one ledger adds to a tail.
#[derive(Clone, Copy)]
struct Part {
    deviation: f64,
    /// It cannot move cash further than this.
    limit: f64,
}

impl ClosingError {
    fn by_day(engine: &Engine) -> Vec<ClosingError> {
        let mut received = 0.0;
        let mut paid = 0.0;
        // The most that could come on top: the rest of what is owed, and new sales over again.
        let mut windfall = owed_to_us(engine).to_f64();
        let evidence = engine.evidence();
        let factor = evidence.replay.factor(engine.books.as_of);
        // A ledger's own replay has sized its part already.
        let factors = enum_map! { side => if is_tested(engine, side) { 1.0 } else { factor } };
        let gap = engine.reconciliation.unexplained.unwrap_or_default().to_f64();
        let on = |day: usize| {
            let cash = |line| engine.line(line).0[day].to_f64();
            received += cash(Line::OpenReceivables) + cash(Line::FutureSales);
            paid -= cash(Line::OpenPayables) + cash(Line::FuturePurchases);
            windfall += cash(Line::FutureSales) - cash(Line::OpenReceivables);
            let part = |side: Side, margin: fn(Margins) -> f64, limit: f64| Part {
                deviation: factors[side] * deviation_to_date(&engine.spreads[side], day, margin),
                limit: limit.max(0.0),
            };
            let outside = factor * variance_outside(&evidence.items, engine.horizon.date(day)).sqrt();
            // The band reaches as far as a gap that is not explained, on that gap's side.
            let with_outside = |it: Part, gap: f64| {
                let gap = gap.max(0.0) * (day + 1) as f64 / DAYS as f64;
                Part {
                    deviation: it.deviation.hypot(outside) + gap / Z,
                    limit: it.limit + 3.0 * outside + gap,
                }
            };
            ClosingError {
                down: Tail {
                    receipts: part(Side::Receivable, |it| it.below, received),
                    payments: with_outside(part(Side::Payable, |it| it.above, f64::INFINITY), gap),
                },
                up: Tail {
                    receipts: part(Side::Receivable, |it| it.above, windfall),
                    payments: with_outside(part(Side::Payable, |it| it.below, paid), -gap),
                },
            }
        };
        (0..DAYS).map(on).collect()
    }

    /// How many standard deviations bad an outcome must be to use up `room`. Negative if the forecast already has.
    fn headroom(self, room: f64) -> f64 {
        if room >= 0.0 { self.down.deviations_to(room) } else { -self.up.deviations_to(-room) }
    }
}

/// That of the normal distribution which has the same margin. Within a week, variance grows evenly.
fn deviation_to_date(spread: &Spread, day: usize, side: fn(Margins) -> f64) -> f64 {
    let week = day / 7;
    let elapsed = (day % 7 + 1) as f64 / 7.0;
    let before = week.checked_sub(1).map_or(0.0, |week| side(spread.to_date[week]));
    (elapsed * side(spread.to_date[week]).powi(2) + (1.0 - elapsed) * before.powi(2)).sqrt() / Z
}

impl Tail {
    /// The distance from the forecast is the least of these lines, each an intercept and a slope in standard
    /// deviations: with neither ledger at its limit, with one, or with both.
    fn lines(self) -> [(f64, f64); 4] {
        let Tail { receipts, payments } = self;
        [
            (0.0, receipts.deviation.hypot(payments.deviation)),
            (receipts.limit, payments.deviation),
            (payments.limit, receipts.deviation),
            (receipts.limit + payments.limit, 0.0),
        ]
    }

    /// How far cash is from its forecast at `z` standard deviations.
    fn at(self, z: f64) -> f64 {
        self.lines().into_iter().map(|(start, slope)| start + z * slope).fold(f64::INFINITY, f64::min)
    }

    /// The inverse of [`Tail::at`]. Infinite if cash cannot go past that distance.
    fn deviations_to(self, distance: f64) -> f64 {
        let reached = self.lines().into_iter().filter(|&(start, _)| start <= distance);
        reached
            .map(|(start, slope)| if slope > 0.0 { (distance - start) / slope } else { f64::INFINITY })
            .fold(0.0, f64::max)
    }
}

/// Each ledger's counts by its share of the variance at the end of the horizon.
fn persistence(engine: &Engine) -> f64 {
    let spreads = Side::BOTH.map(|side| &engine.spreads[side]);
    let weights = spreads.map(|it| it.to_date[WEEKS - 1]).map(|it| (it.below + it.above).powi(2));
    let total: f64 = weights.iter().sum();
    let weighted = spreads.iter().zip(weights).map(|(it, weight)| it.persistence * weight);
    if total > 0.0 { (weighted.sum::<f64>() / total).min(1.0) } else { 0.0 }
}

/// The chance that each week's lowest close is under the minimum, and that any is. None without accounts.
///
/// The second comes from seeded paths on one thread, in which each week's error carries over to the next
/// as it did in the replay.
pub(crate) fn chances_under_minimum(engine: &Engine, daily_cash: &[Money]) -> Option<(Vec<f64>, f64)> {
    let normal = Normal::standard();
    let minimum = engine.books.settings.minimum_cash;
    let daily: Vec<_> = daily_cash
        .iter()
        .zip(ClosingError::by_day(engine))
        .map(|(&cash, error)| error.headroom((cash - minimum).to_f64()))
        .collect();
    let headroom: Vec<_> = engine
        .weeks()
        .into_iter()
        .filter_map(|days| daily.get(days)?.iter().copied().reduce(f64::min))
        .collect();
    let weekly: Vec<_> = headroom.iter().map(|room| normal.cdf(-room)).collect();
    let likeliest = weekly.iter().copied().reduce(f64::max)?;

    let kept = persistence(engine);
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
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

fn is_tested(engine: &Engine, side: Side) -> bool {
    engine.outlook(side).learned.as_ref().is_some_and(|it| it.calibration.is_tested())
}

pub(crate) fn method(engine: &Engine) -> String {
    let replayed = engine.evidence().replay.forecasts.len();
    let assumed = "takes each open invoice as paid whole in one week, with a correlation of 0.3 within a customer, \
                   and allows 10% either way on future business";
    match Side::BOTH.map(|side| is_tested(engine, side)) {
        _ if replayed > 0 => format!("The P10 to P90 band is sized to hold eight in ten of the errors of {} against the bank’s balances.", words::count(replayed, "past forecast")),
        [true, true] => "The P10 to P90 band is sized to hold eight in ten of this company's own past errors, on receipts and on payments.".to_owned(),
        [true, false] => "The P10 to P90 band is sized to hold eight in ten of this ledger's past errors on receipts. It takes open bills as certain, and allows 10% either way on future purchases.".to_owned(),
        [false, true] => format!("The P10 to P90 band is sized to past errors on payments. On receipts it is not calibrated: it {assumed}."),
        [false, false] => format!("The P10 to P90 band is not calibrated against past errors. It {assumed}."),
    }
}
