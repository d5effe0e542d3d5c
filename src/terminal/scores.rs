//! Scores and the differences between them.

use wco_ledger::words;
use wco_report::{Dimension, Gain, ModelUse, Score};

use super::{MISSING, Page};

/// Such as `Relevance 8: It serves the objective.`
pub fn reasons(score: &Score) -> [String; 4] {
    Dimension::ALL.map(|it| format!("{} {}: {}", it.label(), score.mark(it), score.reason(it)))
}

/// None is the total.
pub fn label(dimension: Option<Dimension>) -> &'static str {
    dimension.map_or("Overall", Dimension::label)
}

/// Right-aligned headings for each dimension and the total.
pub fn columns() -> impl Iterator<Item = String> {
    Dimension::and_total().map(|dimension| format!(">{}", label(dimension)))
}

pub fn gains(page: &mut Page, gains: &[Gain]) {
    let signed = |points: f64| format!("{points:+.2}").replace('-', "−");
    let row = |gain: &Gain| {
        let interval = gain
            .interval
            .map_or(MISSING.to_owned(), |[low, high]| format!("{} to {}", signed(low), signed(high)));
        vec![label(gain.dimension).to_owned(), signed(gain.mean), interval]
    };
    if !gains.is_empty() {
        page.table(&["", ">Difference", ">95% interval"], gains.iter().map(row));
    }
}

pub fn usage(model: &ModelUse) -> String {
    format!("{}, {} tokens", words::count(model.calls, "call"), words::number(model.tokens.total as f64, 0))
}
