//! Scenarios: books as a scenario would have them, what comes of that, and the built-in downside cases.

use rust_decimal::dec;
use wco_ledger::{Books, Edit, Money, Scenario, Share, Shock, Side};
use wco_report::ScenarioOutcome;

use crate::analysis::Analysis;
use crate::{cycle, inventory};

const LARGEST_LATE_DAYS: i32 = 30;
const ALL_LATE_DAYS: i32 = 7;

pub fn suppose(mut books: Books, scenario: Scenario) -> Books {
    let moves_stock =
        scenario.shocks.iter().any(|shock| matches!(shock, Shock::LeadTime { .. } | Shock::ServiceLevel(_)));
    let before = moves_stock.then(|| inventory::analyse(&books));
    books.suppose(scenario);
    let restock =
        before.map(|before| Shock::Restock(inventory::analyse(&books).restock_since(&before, &books)));
    if let Some(scenario) = &mut books.scenario {
        scenario.shocks.extend(restock);
    }
    books
}

impl Analysis {
    /// Before any roadmap step.
    pub fn outcome(&self) -> ScenarioOutcome {
        let name = self.books().scenario.as_ref().map_or("Base", |scenario| &scenario.name);
        self.outcome_of(name, self.books().shocks(), &[])
    }

    /// Each comes alone, on top of the books' own scenario if they have one.
    pub fn downside(&self) -> Vec<ScenarioOutcome> {
        let books = &self.engine.books;
        let sales = self.engine.outlook(Side::Receivable);
        let largest = sales
            .parties()
            .filter(|&(party, it)| it.balance.is_positive() && !books.has_defaulted(party))
            .max_by_key(|(_, it)| it.balance)
            .map(|(party, _)| party);
        let has_sales = self.engine.daily_volume(Side::Receivable) > 0.0;
        let has_purchases = self.engine.daily_volume(Side::Payable) > 0.0;
        let cases = [
            (
                "Largest customer late",
                largest.map(|_| Shock::LateReceipts { customer: largest, days: LARGEST_LATE_DAYS }),
            ),
            (
                "Largest customer defaults",
                largest.map(|customer| Shock::Default { customer, recovery: Share::NONE }),
            ),
            (
                "All customers late",
                (has_sales || largest.is_some())
                    .then_some(Shock::LateReceipts { customer: None, days: ALL_LATE_DAYS }),
            ),
            (
                "Sales fall",
                has_sales.then_some(Shock::Volume {
                    side: Side::Receivable,
                    party: None,
                    factor: dec!(0.85),
                }),
            ),
            (
                "Costs rise",
                has_purchases.then_some(Shock::Volume {
                    side: Side::Payable,
                    party: None,
                    factor: dec!(1.1),
                }),
            ),
        ];
        let outcome = |(name, shock): (&str, Option<Shock>)| {
            let shock = shock?;
            let edits = shock.edits(books);
            Some(self.outcome_of(name, &[shock], &edits))
        };
        cases.into_iter().filter_map(outcome).collect()
    }

    fn outcome_of(&self, name: &str, shocks: &[Shock], edits: &[Edit]) -> ScenarioOutcome {
        let books = self.books();
        let engine = &self.engine;
        let wco_forecast::Outcome { net, daily_cash, lasting } = engine.outcome(edits);
        let breach = daily_cash.iter().position(|&cash: &Money| cash < books.settings.minimum_cash);
        ScenarioOutcome {
            name: name.to_owned(),
            changes: shocks.iter().map(|shock| shock.describe(books)).collect(),
            ccc: cycle::cycle(books, engine.run_rate, self.balances.after(&lasting)).ccc,
            net,
            lowest: engine.horizon.lowest(&daily_cash),
            first_breach: breach.map(|day| engine.horizon.date(day)),
            daily_cash,
            is_checked: self.forecast.is_whole(),
        }
    }
}
