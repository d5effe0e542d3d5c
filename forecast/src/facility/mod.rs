//! The revolver: its borrowing base, what is drawn on it week by week, and the covenants.

mod base;
mod covenants;
mod interest;
mod release;
mod revolver;

use wco_ledger::{Books, Finding, FindingCode};
use wco_report::{FacilityPosition, Forecast, KindTotal, Liquidity};

use crate::Engine;
use base::Base;
pub(crate) use interest::{finding as interest_finding, interest, monthly_interest};
pub use release::Collateral;

impl Engine {
    /// Availability = the lesser of the limit and the base, less what is drawn.
    pub fn facility_position(&self, stock: &[KindTotal]) -> Option<FacilityPosition> {
        let facility = self.books.settings.facility.as_ref()?;
        let base = Base { engine: self, facility, stock };
        let today = self.books.as_of;
        let borrowing_base = base.on(today).map(|(certificate, _)| certificate.borrowing_base);
        Some(FacilityPosition {
            limit: facility.limit,
            drawn: facility.drawn,
            eligible_receivables: self.books.receivables.as_ref().map(|_| base.receivables(today).0.eligible),
            inventory: base.inventory(),
            borrowing_base,
            availability: borrowing_base.map(|base| base.min(facility.limit) - facility.drawn),
        })
    }

    /// None with neither a facility nor a covenant, without accounts, or if the base is not known.
    pub fn liquidity(&self, forecast: &Forecast, stock: &[KindTotal]) -> Option<Liquidity> {
        let settings = &self.books.settings;
        let base = settings.facility.as_ref().map(|facility| Base { engine: self, facility, stock });
        let (terms, weeks) = revolver::weeks(&self.books, forecast, base.as_ref())?;
        let covenants = covenants::tests(&self.books, &weeks);
        (base.is_some() || !covenants.is_empty()).then_some(Liquidity { terms, weeks, covenants })
    }
}

pub fn liquidity_findings(books: &Books, liquidity: Option<&Liquidity>) -> Vec<Finding> {
    let Some(liquidity) = liquidity else { return Vec::from_iter(covenants::untested(books)) };
    let breaches = liquidity.covenants.iter().filter(|it| it.breach.is_some());
    let breaches =
        breaches.map(|it| Finding::warning(FindingCode::CovenantBreach, it.words(books.currency())));
    breaches.chain(revolver::interest_finding(books, &liquidity.weeks)).collect()
}
