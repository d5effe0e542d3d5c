//! The scheduled payments that a name or a category stands for.

use std::collections::BTreeMap;

use wco_ledger::{Category, Date, Line, Money, words};
use wco_report::ExpectedFlows;

use super::{Found, LISTED, View};
use crate::Declined;

/// These share payroll's category, and make no payday.
const BESIDE_WAGES: &str = "pension, pensions, retirement, superannuation, benefits, insurance, tax, taxes, paye, nic, \
    fica, contributions, bonus, bonuses, fee, fees";
/// Nor does an item of which the 13 weeks hold less than this share of the largest.
const LEAST_SHARE: f64 = 0.2;

fn category(name: &str) -> Option<Category> {
    Some(Category::of(Some(name))).filter(|&it| it != Category::Other && !name.contains(' '))
}

impl View<'_> {
    fn items_of(&self, name: &str) -> Vec<&ExpectedFlows> {
        let is_meant = |it: &&ExpectedFlows| {
            let texts = [Some(&it.name), it.category.as_ref()];
            it.line == Line::Scheduled
                && (it.name.eq_ignore_ascii_case(name)
                    || category(name).is_some_and(|own| own == it.category())
                    || texts.into_iter().flatten().any(|text| words::holds_one_of(text, name)))
        };
        self.flows.iter().filter(is_meant).collect()
    }

    fn by_day(&self, items: &[&ExpectedFlows]) -> BTreeMap<Date, Money> {
        let mut days = BTreeMap::new();
        for &(date, amount) in items.iter().flat_map(|it| &it.flows).filter(|it| it.0 <= self.last_day()) {
            *days.entry(date).or_default() += amount;
        }
        days
    }

    /// Of a scheduled item or a category, by day, with in positive.
    pub(super) fn payments_of(&self, name: &str) -> BTreeMap<Date, Money> {
        self.by_day(&self.items_of(name))
    }

    /// As [`View::payments_of`], but for payroll only the wages.
    pub(crate) fn paydays(&self, name: &str) -> BTreeMap<Date, Money> {
        let mut items = self.items_of(name);
        if category(name) == Some(Category::Payroll) {
            let may_be_wages = |it: &&ExpectedFlows| {
                words::holds_one_of(&it.name, "wage, wages, salary, salaries")
                    || !words::holds_one_of(&it.name, BESIDE_WAGES)
            };
            if items.iter().any(may_be_wages) {
                items.retain(may_be_wages);
            }
            let mut totals = BTreeMap::<&str, f64>::new();
            for &it in &items {
                *totals.entry(&it.name).or_default() +=
                    self.by_day(&[it]).values().map(|it| it.to_f64().abs()).sum::<f64>();
            }
            let least = LEAST_SHARE * totals.values().copied().fold(0.0, f64::max);
            items.retain(|it| totals.get(it.name.as_str()).is_some_and(|total| *total >= least));
        }
        self.by_day(&items)
    }

    pub(super) fn none_scheduled(&self, name: &str, near: Date) -> Declined {
        let nearest = self.paydays(name).into_keys().min_by_key(|&it| (it - near).abs());
        let why = match nearest {
            Some(on) => {
                format!("The forecast has no {name} then. The nearest is on {}.", words::day_and_month(on))
            }
            None => format!("The forecast has no {name}. If there is any, add it to the schedule."),
        };
        Declined { why, missing: Vec::new() }
    }

    pub(super) fn scheduled(&self, name: &str, [from, to]: [Date; 2]) -> Result<Found, Declined> {
        let (own, all) = (self.paydays(name), self.payments_of(name));
        let [total, with_the_rest] =
            [&own, &all].map(|it| it.range(from..=to).map(|it| it.1.abs()).sum::<Money>());
        let mut payments = own
            .range(from..=to)
            .map(|(&on, amount)| format!("{} on {}", self.money(amount.abs()), words::day_and_month(on)));
        let first = payments.next().ok_or_else(|| self.none_scheduled(name, from))?;
        let later: Vec<_> = payments.take(LISTED).collect();
        let sentences = [
            (!later.is_empty()).then(|| format!("After it: {}.", words::list(&later))),
            Some(format!(
                "It comes to {} by {}, on {}.",
                self.money(total),
                words::day_and_month(to),
                words::count(own.range(from..=to).count(), "day")
            )),
            (with_the_rest != total).then(|| {
                format!("With the other costs in that category, it is {}.", self.money(with_the_rest))
            }),
        ];
        let found = Found::saying(format!("The next {name} is {first}."), sentences.into_iter().flatten());
        Ok(found.link("The schedule", "/schedule", &[]))
    }
}
