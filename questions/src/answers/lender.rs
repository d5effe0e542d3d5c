//! Covenants, the revolver, funding and the plan.

use wco_ledger::words;

use super::{Found, LISTED, View, lacking};
use crate::Declined;

impl View<'_> {
    /// It is asked both ways round, so it gives no bare yes or no.
    pub(super) fn covenants(&self) -> Result<Found, Declined> {
        let tests = self
            .liquidity
            .map(|it| &it.covenants)
            .filter(|it| !it.is_empty())
            .ok_or_else(|| lacking("covenants in its settings"))?;
        let (breached, kept): (Vec<_>, Vec<_>) = tests.iter().partition(|it| it.breach.is_some());
        let mut sentences = breached.iter().chain(&kept).map(|it| it.words(self.books.currency()));
        let verdict = sentences
            .by_ref()
            .take(breached.len().min(1))
            .next()
            .unwrap_or("Every covenant holds for all 13 weeks.".to_owned());
        Ok(self.judged(
            breached.is_empty(),
            Found::saying(verdict, sentences).link("Liquidity", "/liquidity", &[]),
        ))
    }

    pub(super) fn revolver(&self) -> Result<Found, Declined> {
        let facility = self.facility.ok_or_else(|| lacking("revolver in its settings"))?;
        let available = facility
            .availability
            .ok_or_else(|| lacking("borrowing base, which needs the receivables and inventory"))?;
        let drawn =
            format!("{} is drawn, of a limit of {}.", self.money(facility.drawn), self.money(facility.limit));
        let most = self.liquidity.map(|it| it.most_drawn()).filter(|it| it.is_positive());
        let most =
            most.map(|it| format!("To keep the minimum, the 13 weeks draw up to {} more.", self.money(it)));
        let found = Found::saying(
            format!("{} is available on the revolver.", self.money(available)),
            [drawn].into_iter().chain(most),
        );
        Ok(found.fact("Available", "facility.availability"))
    }

    pub(super) fn funding(&self) -> Result<Found, Declined> {
        let (report, currency) = (
            self.report.filter(|it| it.forecast.lowest.is_some()).ok_or_else(|| lacking("bank balances"))?,
            self.books.currency(),
        );
        let found = match report.funding_needed() {
            Some(it) => Found::saying(format!("{}.", it.title(currency)), [it.words(currency)]),
            None => Found::saying(
                "The 13 weeks need no funding, with the steps that are accepted.".to_owned(),
                [],
            ),
        };
        Ok(self.judged(report.funding_needed().is_none(), found.link("The plan", "/roadmap", &[])))
    }

    pub(super) fn plan(&self) -> Result<Found, Declined> {
        let report = self
            .report
            .filter(|it| !it.roadmap.steps.is_empty())
            .ok_or_else(|| lacking("steps in its plan"))?;
        let steps = report.steps().take(LISTED).map(|(step, it)| {
            format!("{}: {} ({}).", it.title, self.money(step.cash_released), it.standing().to_lowercase())
        });
        let low = report.roadmap.lowest.map(|it| {
            format!(
                "With them, cash is lowest on {}, at {}.",
                words::day_and_month(it.date),
                self.money(it.cash)
            )
        });
        let verdict = format!(
            "The plan has {}. {}",
            words::count(report.roadmap.steps.len(), "step"),
            report.benefits()
        );
        Ok(Found::saying(verdict, steps.chain(low)).link("The plan", "/roadmap", &[]))
    }
}
