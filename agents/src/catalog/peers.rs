//! The credit that a supplier's peers give.

use foldhash::HashMap;
use wco_forecast::Outlook;
use wco_ledger::{Books, PartyId};

/// A supplier and three others.
const LEAST_GROUP: usize = 4;

pub(super) struct Peers<'a> {
    /// That of the supplier's first stock item with one.
    categories: HashMap<PartyId, &'a str>,
    /// For each category that has enough suppliers, and under none for all suppliers.
    days: HashMap<Option<&'a str>, i32>,
}

impl<'a> Peers<'a> {
    pub fn of(books: &'a Books, outlook: &Outlook) -> Peers<'a> {
        let mut categories = HashMap::default();
        if let Some((stock, ledger)) = books.stock.as_ref().zip(books.payables.as_ref()) {
            for item in stock.items.iter().filter(|item| !item.category.is_empty()) {
                if let Some(party) =
                    item.supplier.and_then(|it| ledger.parties.find(stock.suppliers.name(it)))
                {
                    categories.entry(party).or_insert(item.category.as_str());
                }
            }
        }
        let mut groups: HashMap<Option<&str>, Vec<i32>> = HashMap::default();
        // No credit at all means a direct debit, or a ledger without due dates.
        let giving_credit = outlook
            .parties()
            .filter_map(|(party, it)| Some((party, it.terms.get().filter(|&days| days >= 1.0)?)));
        for (party, terms) in giving_credit {
            for group in [None].into_iter().chain(categories.get(&party).copied().map(Some)) {
                groups.entry(group).or_default().push(terms.round() as i32);
            }
        }
        let days =
            groups.into_iter().filter_map(|(group, terms)| Some((group, upper_quartile(terms)?))).collect();
        Peers { categories, days }
    }

    /// What a quarter of its category's suppliers give or better; failing enough of those, of all suppliers.
    pub fn days(&self, supplier: PartyId) -> Option<i32> {
        self.days.get(&self.categories.get(&supplier).copied()).or(self.days.get(&None)).copied()
    }
}

fn upper_quartile(mut terms: Vec<i32>) -> Option<i32> {
    terms.sort_unstable();
    (terms.len() >= LEAST_GROUP).then(|| terms[terms.len() * 3 / 4])
}
