//! Tells a total from a row of detail, and takes the party's name from it.

use rust_decimal::Decimal;

use super::Rows;
use crate::export::grid::Line;
use crate::export::layout::Rank;
use crate::export::record::Value;
use crate::export::tie::Total;
use crate::field::Field;

use crate::export::words::{folded, is_bucket, starts_with_any, total_of};
use crate::sheet::dates;

impl<'a> Rows<'a, '_> {
    /// Says whether it is a total. It is if it adds up the rows above, or is labelled as nothing else could be.
    pub(super) fn take_total(&mut self, line: &'a Line, below: &'a [Line]) -> bool {
        let (label, named) = (self.label(line), self.labelled_party(line).map(|(party, _)| party));
        let subject = label.and_then(total_of);
        let found = self
            .measures
            .iter()
            .enumerate()
            .find_map(|(at, field)| Some((at, self.figure(line, *field).ok()??.value)));
        let Some((at, value)) = found else {
            // Such as a row of percentages, or a formula's error.
            return subject.is_some() || line.filled().any(|(_, cell)| cell.ends_with('%'));
        };
        let (sum, marks) = &self.sums[at];
        let adds_up = !self.details.is_empty() && marks.contains(&(sum - value));
        let is_marked =
            named.is_some() || label.is_some_and(|it| starts_with_any(it, &self.header.layout.rows.totals));
        let is_dated = self.key.is_date();
        let (is_general, group) =
            (self.header.layout.rank == Rank::General, &self.details[self.group_start..]);
        let is_first = self.details.is_empty() && self.tally.rejected == 0;
        let leads = is_dated
            && label.is_some()
            && subject.is_none()
            && !is_marked
            && (self.totals_lead
                || (is_first && (!is_general || self.is_sum_of(below, self.measures[at], value))));
        let heading = subject.and_then(|it| {
            self.headings.iter().rev().take(8).position(|heading| folded(heading) == folded(it))
        });
        // A lone row of the same amount under another name is no subtotal of it.
        let is_theirs =
            !is_general || group.len() != 1 || [Some(""), label].contains(&Some(group[0].text(Field::Party)));
        let lacks_cost =
            self.header.has(Field::UnitCost) && self.header.cell(line, Field::UnitCost).is_empty();
        let is_total = match is_dated {
            true => {
                (adds_up && is_theirs)
                    || leads
                    || is_marked
                    || subject.is_some()
                    || label.is_none()
                    || self.has_ended()
            }
            false => {
                let is_bare =
                    (label.is_none() && self.header.cell(line, self.key).is_empty()) || subject == Some("");
                let signs = [subject.is_some(), adds_up && !value.is_zero(), lacks_cost];
                is_bare || heading.is_some() || signs.into_iter().filter(|it| *it).count() > 1
            }
        };
        if !is_total {
            return false;
        }
        if let Some((notes, party)) = heading.filter(|notes| *notes > 0).zip(subject) {
            self.pass_over_notes(notes, party);
        }
        let (is_grand, currency) =
            (label.is_none() || subject == Some(""), self.header.cell(line, Field::Currency));
        self.totals.push(Total {
            field: self.measures[at],
            value,
            paid: self.figure(line, Field::Paid).ok().flatten().map(|it| it.value),
            currency,
            is_grand,
            adds_up,
            leads,
            after: self.details.len(),
            group_start: self.group_start,
        });
        if leads {
            self.totals_lead = true;
            self.headings = Vec::from_iter(label.map(without_count));
        } else if let Some(party) = named
            .or(subject)
            .or(label)
            .filter(|it| !it.is_empty() && !is_bucket(it) && (named.is_some() || !is_marked))
        {
            self.name_group(party, named.is_some());
            self.headings.pop();
        }
        true
    }

    fn name_group(&mut self, party: &'a str, is_labelled: bool) {
        // A title such as `Customer Line Items` looks like a label, but names nobody.
        let doubtful =
            self.labelled.filter(|(_, rank, _)| is_labelled && *rank > 0).map_or("", |(party, ..)| party);
        let group = self.details[self.group_start..]
            .iter_mut()
            .filter(|it| ["", doubtful].contains(&it.text(Field::Party)));
        group.for_each(|detail| detail.set(Field::Party, Value::Text(party)));
    }

    /// Whether the first so many dated rows add up to it.
    fn is_sum_of(&self, below: &'a [Line], field: Field, value: Decimal) -> bool {
        let dated = below.iter().filter(|it| dates::read(self.header.cell(it, self.key)).is_some());
        let mut sum = Decimal::ZERO;
        dated.filter_map(|it| self.figure(it, field).ok()?).any(|figure| {
            sum += figure.value;
            sum == value
        })
    }

    /// `notes` headings stand below the one that its subtotal closes, and name nobody.
    fn pass_over_notes(&mut self, notes: usize, party: &'a str) {
        self.headings.truncate(self.headings.len() - notes);
        let unnamed = self.details[self.group_start..]
            .iter_mut()
            .filter(|_| self.header.column(Field::Party).is_none());
        unnamed.for_each(|detail| detail.set(Field::Party, Value::Text(party)));
    }

    /// A grand total has added everything up, so any further figure is a footnote.
    fn has_ended(&self) -> bool {
        let is_whole =
            |total: &Total<'_>| self.sums.iter().any(|(sum, _)| *sum == total.value && !sum.is_zero());
        self.totals.last().is_some_and(|it| it.is_grand && it.after == self.details.len() && is_whole(it))
    }
}

/// `Alder Tools (12)` as `Alder Tools`.
fn without_count(label: &str) -> &str {
    let parts = label.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
    parts.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(label, |(name, _)| name)
}
