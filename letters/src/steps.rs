//! Letters that carry out a step: new terms, and changes to orders.

use std::collections::BTreeMap;

use wco_ledger::words;
use wco_report::{Letter, LetterKind, LetterTable, Recommendation, State, WorkItem};

use crate::Writer;
use crate::template::Content;

impl Writer<'_> {
    /// None if it is rejected, or held back and not accepted.
    pub(crate) fn step(&self, key: &str) -> Option<&Recommendation> {
        let is_live = |it: &&Recommendation| {
            it.state == State::Locked || (it.state != State::Rejected && it.held_back.is_none())
        };
        self.report.recommendations.iter().filter(is_live).find(|it| it.key == key)
    }

    pub(crate) fn terms(&self, key: &str, kind: LetterKind, party: Option<&str>) -> Vec<Letter> {
        let Some(advice) = self.step(key) else { return Vec::new() };
        let letter = |item: &WorkItem| {
            let values = vec![
                (kind.side().party_noun(), item.name.clone()),
                ("terms", words::days(item.now?)),
                ("new_terms", words::days(item.new?)),
                ("from", words::date(item.date.unwrap_or(advice.start).max(self.today))),
            ];
            let (to, table) = (Some(item.name.clone()), LetterTable::default());
            Some(self.write(Content {
                template: kind.key(),
                to,
                values,
                table,
                cautions: cautions([advice]),
            }))
        };
        advice
            .worklist
            .items
            .iter()
            .filter(|it| party.is_none_or(|name| it.name == name))
            .filter_map(letter)
            .collect()
    }

    pub(crate) fn orders(&self, party: Option<&str>) -> Vec<Letter> {
        let steps: Vec<_> =
            ["cancel_orders", "defer_orders"].into_iter().filter_map(|key| self.step(key)).collect();
        let mut by_supplier = BTreeMap::<&str, Vec<Vec<String>>>::new();
        for advice in &steps {
            for item in advice.worklist.items.iter().filter(|it| party.is_none_or(|name| it.name == name)) {
                let change = match item.date.filter(|_| advice.key == "defer_orders") {
                    Some(date) => format!("Deliver on {}", words::date(date)),
                    None => "Cancel".to_owned(),
                };
                let order = self.books.orders.iter().find(|it| Some(&it.number) == item.document.as_ref());
                let amount =
                    self.as_invoiced(&[(order.map_or(self.books.currency(), |it| it.currency), item.amount)]);
                let [number, sku] = [&item.document, &item.sku].map(|it| it.clone().unwrap_or_default());
                by_supplier.entry(&item.name).or_default().push(vec![number, sku, change, amount]);
            }
        }
        let letter = |(name, rows): (&str, _)| {
            self.write(Content {
                template: "orders",
                to: Some(name.to_owned()),
                values: vec![("supplier", name.to_owned())],
                table: LetterTable {
                    heads: vec!["Order", "Item", "Change", "Value"],
                    rows,
                    totals: Vec::new(),
                },
                cautions: cautions(steps.iter().copied()),
            })
        };
        by_supplier.into_iter().map(letter).collect()
    }
}

fn cautions<'a>(steps: impl IntoIterator<Item = &'a Recommendation>) -> Vec<String> {
    let open = steps.into_iter().filter(|it| it.state != State::Locked);
    open.map(|it| format!("Nobody has accepted this step yet: {}.", it.title)).collect()
}
