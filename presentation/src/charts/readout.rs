//! A chart's values under the pointer or the keyboard's focus, with no script.

use wco_ledger::words;

/// Positions are percentages of the plot's width.
pub struct Readout {
    pub left: f64,
    pub width: f64,
    pub x: f64,
    pub text: String,
    /// The keyboard stops here.
    pub is_stop: bool,
}

/// Each point's place and its text, from left to right. A long chart has about fourteen stops.
pub fn readouts(points: Vec<(f64, String)>) -> Vec<Readout> {
    let xs: Vec<_> = points.iter().map(|it| it.0).collect();
    let every = (xs.len() / 13).max(1);
    let readout = |(at, (x, text)): (usize, (f64, String))| {
        let left = at.checked_sub(1).map_or(0.0, |before| f64::midpoint(xs[before], x));
        let right = xs.get(at + 1).map_or(100.0, |&next| f64::midpoint(x, next));
        let is_stop = (xs.len() - 1 - at).is_multiple_of(every);
        Readout { left: words::round(left, 2), width: words::round(right - left, 2), x, text, is_stop }
    };
    points.into_iter().enumerate().map(readout).collect()
}
