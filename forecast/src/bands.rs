//! P10 and P90 around the forecast.

use wco_ledger::{Id, Line, Money, Side};
use wco_report::{Band, Bands};

use crate::{Engine, WEEKS};

/// The normal quantile of 90%.
const Z: f64 = 1.2816;
/// One customer's invoices tend to be paid together.
const CUSTOMER_CORRELATION: f64 = 0.3;
/// The standard error assumed of future sales, and apart from it of future purchases.
const ESTIMATE_ERROR: f64 = 0.10;

pub(crate) const METHOD: &str = "The P10 to P90 band treats each open invoice as paid whole in one week, with a \
    correlation of 0.3 within a customer, and allows a standard error of 10% on future sales and on future \
    purchases. It is not calibrated against this ledger's past errors.";

/// `closing` is each week's closing cash, or empty without accounts.
pub(crate) fn bands(engine: &Engine, closing: &[Money]) -> Vec<Bands> {
    let currency = engine.books.currency();
    let (weekly, cumulative) = receipt_variances(engine);
    let receipts = engine.line(Line::OpenReceivables).weekly();
    let owed: Money = engine.outlook(Side::Receivable).open.iter().map(|expected| expected.owed).sum();
    let estimates = engine.estimates.each_ref().map(|estimate| estimate.balances(Money::ZERO));
    let of_week = |week: usize| {
        let spread = currency.round_f64(Z * weekly[week].sqrt());
        let open_receivables = Band {
            p10: Some((receipts[week] - spread).max(Money::ZERO)),
            p90: Some((receipts[week] + spread).min(owed)),
        };
        let estimated =
            estimates.iter().map(|so_far| (ESTIMATE_ERROR * so_far[week * 7 + 6].to_f64()).powi(2));
        let spread = currency.round_f64(Z * (cumulative[week] + estimated.sum::<f64>()).sqrt());
        let cash = closing.get(week).copied();
        let closing_cash = Band { p10: cash.map(|cash| cash - spread), p90: cash.map(|cash| cash + spread) };
        Bands { open_receivables, closing_cash }
    };
    (0..WEEKS).map(of_week).collect()
}

/// The variance of each week's receipts from open invoices, and of all receipts up to its end.
fn receipt_variances(engine: &Engine) -> ([f64; WEEKS], [f64; WEEKS]) {
    let outlook = engine.outlook(Side::Receivable);
    let mut customers = vec![[[Deviations::default(); WEEKS]; 2]; outlook.profiles.len()];
    if let Some(ledger) = &engine.books.receivables {
        for expected in &outlook.open {
            let mut by_week = [0.0; WEEKS];
            for flow in &expected.flows {
                if let Some(day) = engine.horizon.day(flow.date) {
                    by_week[day / 7] += flow.amount.to_f64();
                }
            }
            let [weekly, cumulative] = &mut customers[ledger.document(expected.document).party.index()];
            let (owed, mut so_far) = (expected.owed.to_f64(), 0.0);
            for (week, mean) in by_week.into_iter().enumerate() {
                so_far += mean;
                weekly[week].add(owed, mean);
                cumulative[week].add(owed, so_far);
            }
        }
    }
    let total = |kind: usize| {
        std::array::from_fn(|week| customers.iter().map(|customer| customer[kind][week].variance()).sum())
    };
    (total(0), total(1))
}

/// The standard deviations of one customer's invoices.
#[derive(Clone, Copy, Default)]
struct Deviations {
    sum: f64,
    sum_of_squares: f64,
}

impl Deviations {
    /// An invoice of `owed` that is paid whole or not at all, with this mean, has variance mean × (owed − mean).
    fn add(&mut self, owed: f64, mean: f64) {
        let variance = (mean * (owed - mean)).max(0.0);
        self.sum += variance.sqrt();
        self.sum_of_squares += variance;
    }

    fn variance(self) -> f64 {
        (1.0 - CUSTOMER_CORRELATION) * self.sum_of_squares + CUSTOMER_CORRELATION * self.sum * self.sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_even_chances_of_a_hundred_from_one_customer() {
        let mut customer = Deviations::default();
        customer.add(100.0, 50.0);
        customer.add(100.0, 50.0);
        // 2 × 50² alone, and 2 × 0.3 × 50² for moving together.
        assert!((customer.variance() - 6500.0).abs() < 1e-9);
    }
}
