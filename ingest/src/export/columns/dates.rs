//! Unused columns of dates, in a ledger that has none for when a document is due or was paid.

use super::Survey;
use crate::export::ask::Topic;
use crate::export::layout::Rank;
use crate::export::words::has_word;
use crate::field::Field;
use crate::text::quoted;

const DUE: &str = "due deadline maturity matures payable fällig fälligkeit échéance echeance vencimiento scadenza vervaldatum";
const PAID: &str = "paid settled cleared closed collected bezahlt";
const OTHER: &str = "posting posted created creation modified updated changed entered entry delivery delivered ship shipped shipping \
    order period sent discount approved tax vat supply service start end report as export reminder chased contact last \
    accounting gl document invoice bill transaction";

impl Survey<'_, '_> {
    pub(super) fn settle_dates(&mut self) {
        let is_general = self.header.layout.rank == Rank::General;
        let unused: Vec<_> = self.header.unused().collect();
        for (place, heading) in unused {
            let lacks_due = !self.header.has(Field::Due);
            let lacks_paid = !self.header.has(Field::PaidOn);
            let Some(is_later) = self.is_later_than_issue(place) else { continue };
            let says = |list| has_word(heading, list);
            let is_plain = is_later && !says("discount last expected planned be");
            let says_due = says(DUE) || (says("pay") && says("by before"));
            match () {
                () if says_due && lacks_due && is_plain => self.read_as(Field::Due, place),
                () if !is_general => {}
                () if says(PAID) && lacks_paid && is_plain && !self.says_what_is_open() => {
                    self.read_as(Field::PaidOn, place)
                }
                () if says_due && lacks_due && !says("discount") => self.ask_date(place, heading),
                () if is_later
                    && !says(OTHER)
                    && !says(PAID)
                    && lacks_due
                    && !self.header.has(Field::Terms) =>
                {
                    self.ask_date(place, heading)
                }
                () => {}
            }
        }
    }

    fn says_what_is_open(&self) -> bool {
        [Field::OpenAmount, Field::Paid].into_iter().any(|field| self.header.has(field))
    }

    /// None unless the column holds mostly dates, and some differ from their documents' own.
    fn is_later_than_issue(&self, place: usize) -> Option<bool> {
        let filled = || self.rows.iter().filter(|line| !line.cell(place).is_empty());
        let days: Vec<_> = filled()
            .filter_map(|line| {
                Some(
                    self.values.likely_date(line.cell(place))?
                        - self.values.likely_date(self.header.cell(line, Field::Issued))?,
                )
            })
            .collect();
        (days.len() * 2 > filled().count() && days.iter().any(|it| *it != 0))
            .then(|| days.iter().all(|it| *it >= 0))
    }

    fn ask_date(&mut self, place: usize, heading: &str) {
        let text =
            format!("What is the column {}? It holds dates, and the file has no due date.", quoted(heading));
        let stake = self
            .header
            .column(Field::OpenAmount)
            .or(self.header.column(Field::Amount))
            .map(|it| self.sum(it));
        let offers = [
            ("due", "When each document is due", Some(Field::Due)),
            ("paid", "When each document was paid", Some(Field::PaidOn)),
            ("unused", "Neither", None),
        ];
        if let Some(Some(field)) = self.asker.ask(Topic::Column(heading), text, stake, &offers, self.log) {
            self.read_as(field, place);
        }
    }
}
