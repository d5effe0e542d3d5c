//! A waterfall that runs down the page.

use super::{Bar, Fill, Scale};

/// A bar for `start`, one for each change, and one for `end`.
pub fn waterfall(start: f64, changes: &[f64], end: f64) -> Vec<Bar> {
    let mut level = start;
    let spans = changes.iter().map(|change| {
        level += change;
        (level - change, level)
    });
    let spans: Vec<_> = spans.collect();
    let scale = Scale::covering(spans.iter().map(|&(_, to)| to).chain([start, end]));
    let joined = |mut bar: Bar, joins: [Option<f64>; 2]| {
        bar.joins = joins.map(|level| level.map(|level| scale.percent(level)));
        bar
    };
    let mut bars = vec![joined(Bar::new(scale, start, Fill::Ink), [None, Some(start)])];
    for (from, to) in spans {
        let fill = if to > from { Fill::Muted } else { Fill::Accent };
        bars.push(joined(Bar::between(scale, from, to, fill), [Some(from), Some(to)]));
    }
    bars.push(joined(Bar::new(scale, end, Fill::Ink), [Some(end), None]));
    bars
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_starts_where_the_last_ended() {
        for (start, changes, end, expected) in [
            (80.0, vec![-20.0, 40.0], 100.0, vec![(0.0, 80.0), (60.0, 20.0), (60.0, 40.0), (0.0, 100.0)]),
            (30.0, vec![-50.0], -20.0, vec![(40.0, 60.0), (0.0, 100.0), (0.0, 40.0)]),
            (6000.0, vec![-0.3], 5999.7, vec![(0.0, 100.0), (99.6, 0.4), (0.0, 100.0)]),
            (0.0, vec![], 0.0, vec![(0.0, 0.0), (0.0, 0.0)]),
        ] {
            let bars = waterfall(start, &changes, end);
            assert_eq!(bars.iter().map(|bar| (bar.left, bar.width)).collect::<Vec<_>>(), expected);
            assert!(bars.windows(2).all(|pair| pair[0].joins[1] == pair[1].joins[0]));
        }
    }

    #[test]
    fn only_a_step_that_shortens_the_cycle_has_the_accent() {
        let fills: Vec<_> = waterfall(9.0, &[-2.0, 1.0], 8.0).iter().map(|bar| bar.fill).collect();
        assert_eq!(fills, [Fill::Ink, Fill::Accent, Fill::Muted, Fill::Ink]);
    }
}
