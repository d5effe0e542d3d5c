//! A routine payment goes on under a new text when its payee, or the payroll's provider, changes.

use wco_ledger::{Calendar, Date};

use super::routine::{APART, FEW_LINES};
use super::sort::Found;
use super::{Bank, Routine};

/// A new provider may be paid this many days from the old one's day.
const SLIP_DAYS: i32 = 3;

impl Bank {
    /// A line of a new text, on a day that a routine payment missed and of its size, is that payment.
    pub(super) fn follow_renamed(&self, found: &mut [Found], calendar: &Calendar) {
        let is_loose =
            |it: &&Found| it.routines.is_empty() && !it.is_financing && it.group.lines.len() <= FEW_LINES;
        // Each line, with the day on which its text was first seen.
        let mut loose: Vec<_> = found
            .iter()
            .filter(is_loose)
            .flat_map(|it| it.group.lines.iter().map(|&at| (at, self.lines[it.group.lines[0]].date)))
            .collect();
        let mut taken = Vec::new();
        for routine in found.iter_mut().filter(|it| !it.is_financing).flat_map(|it| &mut it.routines) {
            let Some(last_seen) = routine.lines.last().map(|&at| self.lines[at].date) else { continue };
            while let Some((due, place)) = self.next_of(routine, last_seen, &loose, calendar) {
                let (at, _) = loose.swap_remove(place);
                routine.payments.push((due, self.lines[at].size()));
                routine.lines.push(at);
                taken.push(at);
            }
        }
        found.iter_mut().for_each(|it| it.group.lines.retain(|at| !taken.contains(at)));
    }

    /// Its next day, and the place among `loose` of the line that is nearest to its size.
    fn next_of(
        &self,
        routine: &Routine,
        last_seen: Date,
        loose: &[(usize, Date)],
        calendar: &Calendar,
    ) -> Option<(Date, usize)> {
        let &(last, size) = routine.payments.last()?;
        let due = *routine.recurrence.days(last + 1, last + crate::YEAR_DAYS + 1).first()?;
        let paid = if routine.moves_back { calendar.on_or_before(due) } else { calendar.on_or_after(due) };
        let candidates = loose.iter().enumerate().filter_map(|(place, &(at, first_seen))| {
            let line = &self.lines[at];
            let is_in_its_place = first_seen > last_seen
                && (line.date - paid).abs() <= SLIP_DAYS
                && line.amount.is_positive() == routine.is_receipt;
            Some(((line.size() / size).ln().abs(), place)).filter(|it| is_in_its_place && it.0 <= APART.ln())
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| (due, place))
    }
}
