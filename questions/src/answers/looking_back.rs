//! The forecast against what has happened.

use wco_ledger::words;
use wco_report::{CategoryCash, CycleCause, Ratio};

use super::ledgers::ratio_words;
use super::{Found, View, lacking};
use crate::Declined;

const NAMED: usize = 3;

impl View<'_> {
    pub(super) fn ratios_moved(&self, ratio: Option<Ratio>) -> Result<Found, Declined> {
        let review = self.review.and_then(|it| Some((it.variance.from, it.cycle.as_ref()?)));
        let (since, change) = review.ok_or_else(|| lacking("earlier run to compare with"))?;
        let part = ratio.filter(|&it| it != Ratio::Ccc).map(|it| ratio_words(Some(it)));
        // A longer DPO shortens the cycle.
        let sign = if ratio == Some(Ratio::Dpo) { -1.0 } else { 1.0 };
        let own = |all: &[CycleCause]| {
            let mut own: Vec<_> = all
                .iter()
                .filter(|it| part.is_none_or(|part| part == it.part))
                .map(|it| (it.name.clone(), sign * it.days))
                .collect();
            own.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
            own
        };
        let moved =
            |days: f64| format!("{} {}", if days < 0.0 { "down" } else { "up" }, words::days(days.abs()));
        let named = |lead: &str, all: Vec<(String, f64)>| {
            let named: Vec<_> =
                all.iter().take(NAMED).map(|(name, days)| format!("{name} ({})", moved(*days))).collect();
            (!named.is_empty()).then(|| format!("{lead}: {}.", words::list(&named)))
        };
        let causes = own(&change.causes);
        let verdict = format!(
            "{} is {} since {}.",
            words::capitalised(ratio_words(ratio)),
            moved(causes.iter().map(|it| it.1).sum()),
            words::date(since)
        );
        let sentences = [named("By cause", causes), named("By name", own(&change.parties))];
        Ok(Found::saying(verdict, sentences.into_iter().flatten()).link("Results", "/results", &[]))
    }

    pub(super) fn variance(&self) -> Result<Found, Declined> {
        let variance = &self.review.ok_or_else(|| lacking("earlier forecast to compare with"))?.variance;
        let against = |miss: wco_ledger::Money| {
            format!("{} {}", self.money(miss.abs()), if miss.is_negative() { "worse" } else { "better" })
        };
        let mut lines: Vec<_> = variance.lines.iter().filter(|it| !it.split.variance().is_zero()).collect();
        lines.sort_by_key(|it| -it.split.variance().abs());
        let lines = lines
            .into_iter()
            .take(NAMED)
            .map(|it| format!("{}: {}.", it.line.label(), against(it.split.variance())));
        let [from, to] = [variance.from + 1, variance.to].map(words::day_and_month);
        let verdict = format!(
            "From {from} to {to}, the net cash flow was {} than forecast.",
            against(variance.total().variance())
        );
        Ok(Found::saying(verdict, lines).link("Variance", "/variance", &[]))
    }

    pub(super) fn reconciliation(&self) -> Found {
        let checked =
            self.forecast.checked_against.map(|it| format!("Costs are checked against {}.", it.words()));
        let category = |it: &CategoryCash| {
            let before = [(it.last_13_weeks, "in the last 13 weeks"), (it.last_year, "a year ago")];
            let before: String = before
                .into_iter()
                .filter_map(|(cash, when)| Some(format!(", against {} {when}", self.money(cash?))))
                .collect();
            format!("{}: {}{before}.", it.name, self.money(it.forecast))
        };
        let verdict = self.forecast.caveat(self.books.currency()).or(checked).unwrap_or_default();
        Found::saying(verdict, self.forecast.reconciliation.categories.iter().map(category)).link(
            "Method",
            "/method",
            &[],
        )
    }
}
