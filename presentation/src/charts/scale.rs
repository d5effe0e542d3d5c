//! From values to positions.

use wco_ledger::words;

/// A linear scale. It always holds zero, so that lengths can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    pub fn covering(values: impl IntoIterator<Item = f64>) -> Scale {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        Scale { low, high: if high > low { high } else { 1.0 } }
    }

    /// From 0 at the low end to 100 at the high end.
    pub fn percent(self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.0 } else { words::round(share.clamp(0.0, 1.0) * 100.0, 2) }
    }

    /// Down from the top of a plot, in percent.
    pub fn y(self, value: f64) -> f64 {
        words::round(100.0 - self.percent(value), 2)
    }

    /// An upright axis over these amounts, with each tick's place and label.
    pub fn upright(amounts: impl IntoIterator<Item = f64>) -> (Scale, Vec<(f64, String)>) {
        let (scale, ticks) = Scale::covering(amounts).with_ticks();
        (scale, ticks.into_iter().map(|tick| (scale.y(tick), abbreviated(tick))).collect())
    }

    /// Widened to round ends, with the round values from one end to the other.
    fn with_ticks(self) -> (Scale, Vec<f64>) {
        let least = ((self.high - self.low) / 6.0).max(1.0);
        let power = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= least);
        let step = step.unwrap_or(10.0 * power);
        let (first, last) = ((self.low / step).floor(), (self.high / step).ceil());
        let ticks = (first as i32..=last as i32).map(|tick| f64::from(tick) * step).collect();
        (Scale { low: first * step, high: last * step }, ticks)
    }
}

/// An axis label, such as `2.5M`.
fn abbreviated(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (size, suffix) = units.into_iter().find(|&(size, _)| value.abs() >= size).unwrap_or((1.0, ""));
    format!("{}{suffix}", words::number(value / size, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_cover_the_values_and_zero() {
        for (values, expected) in [
            (vec![310_000.0, 2_400_000.0], "0 500k 1M 1.5M 2M 2.5M"),
            (vec![-120.0, 380.0], "−200 −100 0 100 200 300 400"),
            (vec![-7e9], "−8B −6B −4B −2B 0"),
            (vec![0.0, f64::NAN], "0 1"),
            (vec![], "0 1"),
        ] {
            let (_, ticks) = Scale::covering(values).with_ticks();
            assert_eq!(ticks.into_iter().map(abbreviated).collect::<Vec<_>>().join(" "), expected);
        }
    }

    #[test]
    fn a_position_never_leaves_the_chart() {
        let scale = Scale::covering([-25.0, 75.0]);
        let positions = [-1e9, 0.0, 50.0, f64::INFINITY, f64::NAN].map(|value| scale.percent(value));
        assert_eq!(positions, [0.0, 25.0, 75.0, 100.0, 0.0]);
    }
}
