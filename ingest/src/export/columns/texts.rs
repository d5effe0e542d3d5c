//! Unused columns of words in a ledger, known by their values for types, statuses or marks of what is not owed.

use std::collections::BTreeSet;

use super::Survey;
use crate::export::layout::{Rank, Status};
use crate::export::words::{has_word, holds, is_any};
use crate::field::Field;

/// A status that is headed so is not the document's.
const OF_OTHERS: &str =
    "customer client supplier vendor account order delivery shipment project job email print";
const PAID: &str = "paid settled cleared closed bezahlt";
const VOID: &str = "void voided cancelled canceled deleted writeoff storniert";
const MARKS: &str = "yes no y n true false ja nein x 0 1";
/// A column with more different values than this holds names or notes.
const MOST_VALUES: usize = 20;

pub fn says_void(heading: &str) -> bool {
    has_word(heading, VOID) || holds(heading, "written off") || holds(heading, "bad debt")
}

impl Survey<'_, '_> {
    pub(super) fn settle_texts(&mut self) {
        let layout = self.header.layout;
        let unused: Vec<_> = self.header.unused().filter(|_| layout.rank == Rank::General).collect();
        for (place, heading) in unused.into_iter().filter(|(_, heading)| !has_word(heading, OF_OTHERS)) {
            let values: BTreeSet<_> =
                self.rows.iter().map(|line| line.cell(place)).filter(|it| !it.is_empty()).collect();
            if values.is_empty() || values.len() > MOST_VALUES {
                continue;
            }
            let count = |is_one: &dyn Fn(&str) -> bool| values.iter().filter(|it| is_one(it)).count();
            let free_status =
                [Field::Status, Field::PaymentStatus].into_iter().find(|it| !self.header.has(*it));
            if count(&|it| MARKS.split(' ').any(|mark| mark.eq_ignore_ascii_case(it))) == values.len() {
                match free_status {
                    _ if says_void(heading) => self.header.void_marks.push(place),
                    Some(field) if has_word(heading, PAID) && !has_word(heading, "not") => {
                        self.read_as(field, place)
                    }
                    Some(_) | None => {}
                }
                continue;
            }
            let types = &layout.types;
            let invoices = count(&|it| is_any(it, &types.invoice));
            let others = count(&|it| is_any(it, &types.credit) || is_any(it, &types.void));
            let statuses = count(&|it| layout.statuses.of(it).is_some());
            let closes = count(&|it| layout.statuses.of(it) >= Some(Status::Paid)) > 0;
            match free_status {
                _ if invoices > 0 && others > 0 && !self.header.has(Field::Type) => {
                    self.read_as(Field::Type, place)
                }
                Some(field) if closes && statuses * 2 > values.len() => self.read_as(field, place),
                Some(_) | None => {}
            }
        }
    }
}
