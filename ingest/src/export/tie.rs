//! Sets a file's own totals against the sum of its rows.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::header::Header;
use super::record::Record;
use super::values::Values;
use super::words::has_word;
use crate::field::Field;

/// Finer than any currency, and coarser than a spreadsheet's noise.
const PLACES: u32 = 4;

pub struct Total<'a> {
    pub field: Field,
    pub value: Decimal,
    /// The total of what is paid, on the same row.
    pub paid: Option<Decimal>,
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

/// A figure above the header, with the words before it on its line.
pub struct Above<'a> {
    pub label: &'a str,
    pub place: usize,
    pub value: Decimal,
}

pub fn above<'a>(header: &Header<'a>, values: &Values) -> impl Iterator<Item = Above<'a>> {
    header.grid.lines[..header.at].iter().flat_map(move |line| {
        let mut label = "";
        line.filled().filter_map(move |(place, cell)| {
            match (values.amount(line, place), cell.rsplit_once(':')) {
                (Some(value), _) => Some(Above { label, place, value }),
                (None, parts) => {
                    label = cell;
                    parts.and_then(|(label, figure)| {
                        Some(Above { label, place, value: values.amount_in(figure.trim())? })
                    })
                }
            }
        })
    })
}

/// A total above the header, less the balance. Only one over the column that is reported can be at odds with it.
pub fn with_title(header: &Header<'_>, values: &Values, balance: Decimal) -> Option<Decimal> {
    let reported = [Field::OpenAmount, Field::Value].into_iter().find_map(|field| header.column(field));
    let totals = above(header, values).filter(|it| !it.value.is_zero());
    let gaps = totals.filter_map(|it| {
        let gap = (it.value.abs() - balance.abs()).round_dp(PLACES);
        let is_total = matches!(super::words::total_of(it.label), Some(of) if of.is_empty() || has_word(of, "outstanding open"));
        let agrees = gap.is_zero() && (it.label.is_empty() || has_word(it.label, "total balance outstanding open due owed"));
        (agrees || (is_total && Some(it.place) == reported)).then_some(gap)
    });
    gaps.min_by_key(|gap| gap.abs())
}

/// What the rows come to in the column that the file's last total is of, less anything that it gives as paid.
pub fn checked_figure(totals: &[Total<'_>], details: &[Record<'_>]) -> Option<Decimal> {
    let total = totals.last()?;
    let sum = |field| {
        details.iter().filter(|it| !it.is_left_out).filter_map(|it| it.number(field)).sum::<Decimal>()
    };
    let paid = total.paid.filter(|paid| total.field == Field::Amount && *paid == sum(Field::Paid));
    Some(sum(total.field) - paid.unwrap_or_default())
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
