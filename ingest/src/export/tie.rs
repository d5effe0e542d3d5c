//! Sets a file's own totals against the sum of its rows.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::record::Record;
use crate::field::Field;

/// Finer than any currency, and coarser than a spreadsheet's noise.
const PLACES: u32 = 4;

pub struct Total<'a> {
    pub field: Field,
    pub value: Decimal,
    /// Empty unless its row names one.
    pub currency: &'a str,
    /// It names no subject.
    pub is_grand: bool,
    /// It is the sum of the rows since some row of structure above.
    pub adds_up: bool,
    /// It stands above its rows.
    pub leads: bool,
    /// How many details come before it, and before its group.
    pub after: usize,
    pub group_start: usize,
}

/// The file's total less its rows. None if it has no total, or only formulas that were never worked out.
pub fn difference(totals: &[Total<'_>], details: &[Record<'_>], is_workbook: bool) -> Option<Decimal> {
    let are_blank = is_workbook || totals.iter().filter(|it| it.value.is_zero()).nth(1).is_some();
    let totals: Vec<_> = totals.iter().filter(|it| !(it.value.is_zero() && are_blank)).collect();
    let mut whole_gaps = BTreeMap::new();
    let mut gap_to_whole = |total: &Total<'_>| {
        *whole_gaps
            .entry((total.field, total.currency.to_owned(), total.value))
            .or_insert_with(|| gap(total, details))
    };
    // Where each group has a bare `Total`, the last of them is no grand total.
    let bare_groups = totals.iter().any(|it| it.is_grand && (1..details.len()).contains(&it.after));
    let mut by_currency = BTreeMap::new();
    for total in totals.iter().filter(|it| [0, details.len()].contains(&it.after)).rev().take(100) {
        match gap_to_whole(total) {
            gap if gap.is_zero() => {
                by_currency.insert(total.currency, gap);
            }
            gap if total.is_grand && !(bare_groups && total.adds_up) => {
                by_currency.entry(total.currency).or_insert(gap);
            }
            _ => {}
        }
    }
    if !by_currency.is_empty() {
        return by_currency.into_values().max_by_key(|gap| gap.abs());
    }
    let of_group = |(at, total): (usize, &&Total<'_>)| match total.leads {
        true => {
            gap(total, &details[total.after..totals.get(at + 1).map_or(details.len(), |next| next.after)])
        }
        false if total.adds_up || total.group_start == total.after => Decimal::ZERO,
        false => gap(total, &details[total.group_start..total.after]),
    };
    (!totals.is_empty()).then(|| totals.iter().enumerate().map(of_group).sum())
}

/// With or without the rows that are left out, whichever is nearer.
fn gap(total: &Total<'_>, details: &[Record<'_>]) -> Decimal {
    let is_in_currency =
        |it: &&Record<'_>| total.currency.is_empty() || it.text(Field::Currency) == total.currency;
    let sum = |with_all: bool| {
        details
            .iter()
            .filter(is_in_currency)
            .filter(|it| with_all || !it.is_left_out)
            .filter_map(|it| it.number(total.field))
            .sum::<Decimal>()
    };
    let [all, counted] = [true, false].map(|with_all| (total.value - sum(with_all)).round_dp(PLACES));
    if counted.abs() < all.abs() { counted } else { all }
}
