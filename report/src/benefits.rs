//! What the roadmap's steps give and cost, each kind of benefit apart.

use wco_ledger::{Money, words};

use crate::Report;

impl Report {
    /// Losses on inventory, credits and fees. Not signed.
    pub fn one_time_costs(&self) -> Money {
        self.steps().map(|(_, advice)| (-advice.one_off_profit).max(Money::ZERO)).sum()
    }

    /// Sentences that start with "The steps".
    pub fn benefits(&self) -> String {
        let roadmap = &self.roadmap;
        let money = |amount: Money| words::money(amount.abs(), self.currency);
        let verb = |amount: Money, gain, loss| if amount.is_negative() { loss } else { gain };
        let costs = self.one_time_costs();
        let once = [(costs, "one-time costs"), (roadmap.one_off_profit + costs, "one-time savings")];
        let once = once.into_iter().filter(|(amount, _)| !amount.is_zero());
        let once: Vec<_> = once.map(|(amount, what)| format!("{} of {what}", money(amount))).collect();
        let notional = roadmap.notional_savings;
        let sentences = [
            Some(format!(
                "The steps {} {} of cash once, and {} yearly profit by {}.",
                verb(roadmap.cash_released, "release", "tie up"),
                money(roadmap.cash_released),
                verb(roadmap.annual_profit, "raise", "lower"),
                money(roadmap.annual_profit),
            )),
            (!once.is_empty()).then(|| format!("They book {}.", words::list(&once))),
            (!notional.is_zero()).then(|| {
                let what = verb(notional, "savings", "costs");
                format!("Notional {what} of {} a year will not show in the accounts.", money(notional))
            }),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
