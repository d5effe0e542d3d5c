//! The receivables agent: who owes what, who pays late, and what would bring the cash in sooner.

mod countback;
pub(crate) mod customers;
mod effectiveness;
mod offer;

use std::sync::Arc;

use wco_forecast::{Engine, Evidence, Outlook};
use wco_ledger::{Books, Fact, Finding, FindingCode, PartyId, Side, words};
use wco_report::Receivables;

use crate::aging::Aged;

#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) outlook: Arc<Outlook>,
    pub section: Receivables,
    /// In the order of the section's customers.
    pub ranked: Vec<PartyId>,
    pub(crate) facts: Vec<Fact>,
}

#[tracing::instrument(name = "receivables.analyse", skip_all)]
pub fn analyse(books: &Books, evidence: &Arc<Evidence>) -> Study {
    let outlook = Arc::new(Outlook::of(books, evidence, Side::Receivable));
    let Some(ledger) = &books.receivables else {
        return Study { outlook, section: Receivables::default(), ranked: Vec::new(), facts: Vec::new() };
    };
    let aged = Aged::of(books, ledger, Side::Receivable);
    let (ranked, customers): (_, Vec<_>) = customers::ranked(ledger, &outlook).into_iter().unzip();
    let section = Receivables {
        balance: Some(aged.balance),
        overdue: Some(aged.overdue()),
        countback_dso: countback::dso(books, aged.balance),
        best_possible_dso: countback::dso(books, aged.current),
        collection_effectiveness: effectiveness::index(books, ledger, aged.overdue()),
        largest_share: customers::concentration(&customers, 1),
        top_five_share: customers::concentration(&customers, 5),
        expected_loss: customers.iter().filter_map(|it| it.expected_loss).reduce(|one, other| one + other),
        aging: aged.aging,
        customers,
        ..Receivables::default()
    };
    let facts = [
        aged.facts,
        countback::facts(books, &section),
        customers::facts(&section, &outlook),
        effectiveness::facts(&section),
    ]
    .concat();
    Study { outlook, section, ranked, facts }
}

impl Study {
    pub(crate) fn findings(&self, books: &Books) -> Vec<Finding> {
        const NAMED: usize = 5;
        let money = |amount| words::money(amount, books.currency());
        let finding = |customer: &wco_report::Customer| {
            let message = format!(
                "The books show no payment from {} for {}, and it owes {}. The forecast expects to lose {} of it. Stop shipping \
                 on credit, demand payment, and consider a provision.",
                customer.name,
                words::days(customer.stopped_days?.into()),
                money(customer.balance),
                money(customer.expected_loss?),
            );
            Some(Finding::warning(FindingCode::StoppedPaying, message))
        };
        self.section.customers.iter().map_while(finding).take(NAMED).collect()
    }

    /// Whether a discount for every customer pays depends on the forecast, so it comes after it.
    pub(crate) fn weigh_discount(&mut self, engine: &Engine) {
        self.section.discount_offer = offer::to_everyone(engine);
        self.facts.extend(self.section.discount_offer.iter().flat_map(offer::facts));
    }
}
