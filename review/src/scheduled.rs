//! The variance on scheduled items, which only the bank can show.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_forecast::{BankLine, Kind};
use wco_ledger::{Line, Money};
use wco_report::{ExpectedFlows, VarianceLine};

use crate::Period;
use crate::variance::{Entry, Flows};

pub(crate) const UNSEEN: &str = "no bank line is sorted to it";
const ASSUMED: &str = "taken as scheduled, with no full statement to show it";

#[derive(Default)]
struct Item<'a> {
    name: &'a str,
    rows: Vec<&'a ExpectedFlows>,
    actual: Flows,
}

/// A payment that is missing or early is timing. One of another size, or one never forecast, is permanent.
/// `is_covered` says whether statements show all that moved on an item's account.
pub(crate) fn entries(
    period: &Period<'_>,
    lines: &[BankLine],
    is_covered: impl Fn(Option<&str>) -> bool,
) -> Vec<Entry> {
    let mut items = BTreeMap::<String, Item<'_>>::new();
    for row in period.flows.iter().filter(|it| it.line == Line::Scheduled) {
        items
            .entry(row.name.to_lowercase())
            .or_insert(Item { name: &row.name, ..Item::default() })
            .rows
            .push(row);
    }
    for line in lines {
        if let Kind::Item(name) = &line.kind {
            items
                .entry(name.to_lowercase())
                .or_insert(Item { name, ..Item::default() })
                .actual
                .push((line.date, line.amount));
        }
    }
    let entry = |Item { name, rows, mut actual }: Item<'_>| {
        let forecast: Flows = rows.iter().flat_map(|it| period.within(it)).collect();
        let later =
            rows.iter().flat_map(|it| &it.flows).filter(|it| !period.holds(it.0)).min_by_key(|it| it.0);
        let is_shown =
            rows.iter().all(|it| is_covered(it.origin.as_ref().and_then(|it| it.account.as_deref())));
        let is_assumed = actual.is_empty() && !is_shown;
        if is_assumed {
            actual = forecast.clone();
        }
        let [expected, paid] = [&forecast, &actual].map(|flows| flows.iter().map(|it| it.1).sum::<Money>());
        let each = if forecast.is_empty() {
            later.map_or(Decimal::ZERO, |it| it.1.decimal())
        } else {
            expected.decimal() / Decimal::from(forecast.len())
        };
        // The nearest whole number of payments, since one payroll may leave the bank as several lines.
        let times = paid.decimal().checked_div(each).unwrap_or_default().round();
        let most = Decimal::from(
            forecast.len() + usize::from(later.is_some_and(|it| it.0 - period.now().as_of <= 7)),
        );
        let times = times.max(u8::from(!actual.is_empty()).into()).min(most);
        let is_spread = rows.iter().any(|it| it.basis == ExpectedFlows::SPREAD);
        let permanent = match is_spread {
            true => Money::ZERO,
            false => paid - period.now().currency().round(each * times),
        };
        let note = match () {
            () if is_assumed => ASSUMED,
            () if is_spread => "forecast as a month’s rate, on no one day",
            () if actual.is_empty() => UNSEEN,
            () if most.is_zero() => "not forecast for these days",
            () if times > forecast.len().into() => "sooner than forecast",
            () if times < forecast.len().into() => "fewer payments than forecast",
            () => "",
        };
        let side = Some(Entry::side_of(if expected.is_zero() { paid } else { expected }));
        Entry {
            forecast,
            actual,
            permanent,
            note: note.to_owned(),
            ..Entry::new(VarianceLine::Scheduled, side, name)
        }
    };
    items.into_values().map(entry).collect()
}
