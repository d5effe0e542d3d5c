//! Lists with a row for each line of a document, where every row repeats the document's amounts.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rust_decimal::Decimal;
use wco_ledger::words;

use super::ask::{Asker, Topic};
use super::header::Header;
use super::layout::Rank;
use super::record::Record;
use super::values::Values;
use super::words::has_word;
use crate::field::Field;
use crate::log::Log;
use crate::text::quoted;

const OF_A_LINE: &str = "item items line product sku quantity price";
const DOCUMENTS_SAMPLED: usize = 200;
const LINE_COLUMNS: usize = 24;
/// A document's lines may lack its tax and carriage, which add no more than this many tenths.
const EXTRA_TENTHS: i64 = 3;

/// Marks each further line of a document, so that the document counts once.
pub fn mark_repeats(
    header: &Header<'_>,
    values: &Values,
    details: &mut [Record<'_>],
    asker: &Asker<'_>,
    log: &mut Log,
) {
    if header.layout.rows.repeats {
        let mut seen = HashSet::default();
        for it in details.iter_mut().filter(|it| !it.is_left_out) {
            let texts =
                [Field::Party, Field::Type, Field::Invoice, Field::Reference].map(|field| it.text(field));
            it.is_left_out = !seen.insert((texts, it.date(Field::Issued), it.number(Field::Amount)));
        }
        return;
    }
    let of_lines: Vec<_> =
        header.unused().filter(|(_, heading)| has_word(heading, OF_A_LINE)).take(LINE_COLUMNS).collect();
    if !header.layout.table.is_ledger() || header.layout.rank == Rank::System || of_lines.is_empty() {
        return;
    }
    let measure = if header.has(Field::OpenAmount) { Field::OpenAmount } else { Field::Amount };
    let documents = with_several_rows(details);
    let is_alike = |rows: &Vec<usize>, field| {
        rows.iter().all(|row| details[*row].number(field) == details[rows[0]].number(field))
    };
    if documents.is_empty() || !documents.iter().all(|rows| is_alike(rows, measure)) {
        return;
    }
    let lines = Lines { header, values, details };
    let sample = documents.get(..DOCUMENTS_SAMPLED).unwrap_or(&documents);
    let share = |is_so: &dyn Fn(&[usize]) -> bool| {
        sample.iter().filter(|rows| is_so(rows)).count() * 2 >= sample.len()
    };
    let places: Vec<_> = of_lines.iter().map(|(place, _)| *place).collect();
    // Lines of different amounts cannot all have the same amount open, unless that is nothing.
    let is_open = |rows: &Vec<usize>| details[rows[0]].number(measure).is_some_and(|it| !it.is_zero());
    let has_own_amounts = documents.iter().any(|rows| is_open(rows) && !is_alike(rows, Field::Amount));
    if !documents.iter().any(is_open) && !documents.iter().all(|rows| is_alike(rows, Field::Amount)) {
        return;
    }
    if !has_own_amounts && share(&|rows| rows.iter().all(|row| lines.make_up(&[*row], &places, false))) {
        return;
    }
    let is_proved = has_own_amounts || share(&|rows| lines.make_up(rows, &places, true));
    let is_once = is_proved || {
        let heading = header.heading(measure);
        let stake = documents
            .iter()
            .flat_map(|rows| &rows[1..])
            .filter_map(|row| details[*row].number(measure))
            .sum();
        let text = format!(
            "Is {} of the whole document, or of one line? It is the same on each row of {}.",
            quoted(heading),
            words::count(documents.len(), "document")
        );
        let offers = [
            ("document", "Of the document: count it once", true),
            ("line", "Of the line: add the rows up", false),
        ];
        asker.ask(Topic::Lines(heading), text, Some(stake), &offers, log).unwrap_or_default()
    };
    for rows in documents.iter().filter(|_| is_once) {
        if has_own_amounts {
            let whole = rows.iter().filter_map(|row| details[*row].number(Field::Amount)).sum();
            details[rows[0]].set_number(Field::Amount, whole);
        }
        rows[1..].iter().for_each(|row| details[*row].is_left_out = true);
    }
}

/// The rows of each numbered document that has more than one, unless they are mere copies.
fn with_several_rows(details: &[Record<'_>]) -> Vec<Vec<usize>> {
    let mut documents = BTreeMap::<_, Vec<usize>>::new();
    for (row, it) in
        details.iter().enumerate().filter(|(_, it)| !it.is_left_out && !it.text(Field::Invoice).is_empty())
    {
        let texts = [Field::Invoice, Field::Party, Field::Type, Field::Entity].map(|field| it.text(field));
        documents.entry((texts, it.date(Field::Issued), it.date(Field::Due))).or_default().push(row);
    }
    let differ =
        |rows: &Vec<usize>| rows.iter().any(|row| details[*row].fingerprint != details[rows[0]].fingerprint);
    documents.into_values().filter(differ).collect()
}

struct Lines<'a, 'b> {
    header: &'b Header<'a>,
    values: &'b Values,
    details: &'b [Record<'b>],
}

impl Lines<'_, '_> {
    /// Whether one of these columns, or two multiplied, add up over the rows to the first row's amount.
    fn make_up(&self, rows: &[usize], places: &[usize], may_lack_tax: bool) -> bool {
        let first = &self.details[rows[0]];
        let Some(whole) = first.number(Field::Amount).or(first.number(Field::OpenAmount)) else {
            return false;
        };
        let figure = |row: usize, place: usize| {
            let body = self.header.body();
            let at = body.binary_search_by_key(&self.details[row].line, |line| line.number).ok()?;
            self.values.amount(&body[at], place)
        };
        let product = |row: usize, one: usize, other: usize| match one == other {
            true => figure(row, one),
            false => crate::sheet::bounded(figure(row, one)?.checked_mul(figure(row, other)?)?),
        };
        let most = Decimal::ONE + Decimal::new(if may_lack_tax { EXTRA_TENTHS } else { 0 }, 1);
        let mut pairs = places.iter().flat_map(|one| {
            places.iter().filter(move |other| one <= *other).map(move |other| (*one, *other))
        });
        pairs.any(|(one, other)| {
            let sum: Option<Decimal> = rows.iter().map(|row| product(*row, one, other)).sum();
            sum.is_some_and(|sum| {
                (sum.abs().round_dp(2)..=(sum.abs() * most).round_dp(2)).contains(&whole.abs())
            })
        })
    }
}
