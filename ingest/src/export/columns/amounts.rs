//! Unused columns of amounts in a ledger.

use rust_decimal::Decimal;

use super::hint::{Hint, hint, is_plain, says_what_is_open};
use super::{Figures, Survey, is_near};
use crate::export::ask::{Offer, Topic};
use crate::export::header::without_unit;
use crate::export::layout::Rank;
use crate::export::tie;
use crate::export::words::has_word;
use crate::field::Field;
use crate::text::quoted;

#[derive(Clone, Copy)]
enum Use {
    As(Field),
    AddedTo(Field),
    Not,
}

const UNUSED: Offer<'_, Use> = ("unused", "It changes nothing that is owed", Use::Not);
const USES: [Offer<'_, Use>; 4] = [
    ("open", "What is still open", Use::As(Field::OpenAmount)),
    ("paid", "What has been paid or credited", Use::AddedTo(Field::Paid)),
    ("amount", "The document's full amount", Use::As(Field::Amount)),
    UNUSED,
];

impl Survey<'_, '_> {
    pub(super) fn settle_amounts(&mut self) {
        let mut columns = self.unused_figures();
        // Beside a column of currencies, one that is headed with a currency is the amount converted.
        columns.retain(|it| {
            !self.header.has(Field::Currency)
                || without_unit(it.heading).1.is_empty()
                || says_what_is_open(it.heading)
        });
        // Two columns of one name are refused, and no answer could say which is meant.
        columns.retain(|it| {
            !self
                .header
                .places
                .keys()
                .any(|field| self.header.heading(*field).eq_ignore_ascii_case(it.heading))
        });
        let is_general = self.header.layout.rank == Rank::General;
        if self.has_open() {
            return self.weigh_second_open(&columns);
        }
        if is_general {
            self.prove_gross(&columns);
        }
        let Some(amount) = self.field(Field::Amount) else { return };
        self.prove_open(&columns, &amount);
        for column in &columns {
            let is_weighed = is_general || column.hint == Hint::Open;
            if is_weighed && !self.has_open() && !self.header.is_used(column.place) {
                self.weigh(column, &columns, &amount);
            }
        }
    }

    fn has_open(&self) -> bool {
        self.header.has(Field::OpenAmount) || !self.header.buckets.is_empty()
    }

    /// Of two columns that both say what is open, the first may be what was due before any payment.
    fn weigh_second_open(&mut self, columns: &[Figures<'_>]) {
        let Some(first) = self.field(Field::OpenAmount).filter(|_| self.header.layout.rank == Rank::General)
        else {
            return;
        };
        let is_rival = |it: &&Figures<'_>| {
            it.hint == Hint::Open
                && is_plain(it.heading)
                && without_unit(it.heading).1 == without_unit(first.heading).1
                && is_within(it, &first)
                && !is_within(&first, it)
        };
        let Some(second) = columns.iter().find(is_rival) else { return };
        let paid = self.field(Field::Paid);
        if paid.is_some_and(|paid| second.all(|row, open| is_near(open + paid.at(row).abs(), first.at(row))))
        {
            self.read_as(Field::OpenAmount, second.place);
            if !self.header.has(Field::Amount) {
                self.read_as(Field::Amount, first.place);
            }
        } else if !self.header.has(Field::Amount) {
            let text = format!(
                "What is the column {}? It may be what is still open, and only {} is read.",
                quoted(second.heading),
                quoted(first.heading)
            );
            self.ask_use(second, text, &[USES[0], UNUSED]);
        }
    }

    /// The amount and its tax add up to another column, which is then what is owed.
    fn prove_gross(&mut self, columns: &[Figures<'_>]) {
        let Some(amount) = self.field(Field::Amount) else { return };
        let is_gross = |it: &&Figures<'_>| match it.hint {
            Hint::WithTax => it.all(|row, gross| gross.abs() >= amount.at(row).abs()),
            Hint::Amount | Hint::Nothing => {
                it.cells != amount.cells
                    && it.all(|row, gross| is_near(amount.at(row) + sum_of(columns, Hint::Tax, row), gross))
            }
            _ => false,
        };
        if let Some(gross) = columns.iter().find(is_gross) {
            self.read_as(Field::Amount, gross.place);
        }
    }

    /// A column is what is open if its heading or a total above it says so, and no figure passes its amount.
    fn prove_open(&mut self, columns: &[Figures<'_>], amount: &Figures<'_>) {
        let stated: Vec<_> =
            tie::above(&self.header, self.values).filter(|it| hint(it.label) == Hint::Open).collect();
        let only = |is_wanted: &dyn Fn(&Figures<'_>) -> bool| {
            let mut found = columns.iter().filter(|it| is_within(it, amount) && is_wanted(it));
            found.next().filter(|first| found.all(|other| other.cells == first.cells)).map(|it| it.place)
        };
        let by_total =
            only(&|it| !it.is_zero() && stated.iter().any(|total| is_near(total.value, self.sum(it.place))));
        let paid = self
            .header
            .column(Field::Paid)
            .or_else(|| only(&|it| it.hint == Hint::Paid && is_plain(it.heading)));
        let by_sum = || {
            let paid = Some(self.figures(paid?)).filter(|it| !it.is_zero())?;
            only(&|it| {
                it.hint != Hint::Bucket && it.all(|row, open| is_near(open + paid.at(row), amount.at(row)))
            })
        };
        let buckets: Vec<_> =
            self.header.unused().filter(|(_, heading)| hint(heading) == Hint::Bucket).collect();
        let has_all_ages = (buckets.len() > 2
            || buckets
                .iter()
                .any(|(_, it)| has_word(it, "overdue past") && !it.contains(|it: char| it.is_ascii_digit())))
            && buckets.len() > 1
            && columns.iter().any(|it| it.hint == Hint::Bucket)
            && buckets.iter().any(|(_, heading)| has_word(heading, "current not"));
        if let Some(open) =
            by_total.or_else(by_sum).or_else(|| only(&|it| it.hint == Hint::Open && is_plain(it.heading)))
        {
            self.read_as(Field::OpenAmount, open);
        } else if has_all_ages
            && amount.all(|row, whole| sum_of(columns, Hint::Bucket, row).abs() <= whole.abs())
        {
            self.header.buckets = buckets.iter().map(|(place, _)| *place).collect();
        } else if let Some(paid) = paid.filter(|_| self.header.layout.rank == Rank::General) {
            self.read_as(Field::Paid, paid);
        }
    }

    fn weigh(&mut self, column: &Figures<'_>, columns: &[Figures<'_>], amount: &Figures<'_>) {
        let is_copy = column.all(|row, figure| is_near(figure.abs(), amount.at(row).abs()));
        let is_part = || {
            let others = |row| sum_of(columns, Hint::Tax, row);
            let with =
                |other: &Figures<'_>| column.all(|row, it| is_near(it + other.at(row), amount.at(row)));
            column.all(|row, it| is_near(it + others(row), amount.at(row)))
                || columns.iter().any(|it| it.hint == Hint::Aside && with(it))
        };
        let has_whole = || !column.all(|row, figure| figure.is_zero() || figure != amount.at(row));
        let is_sizeable = || self.sum(column.place).abs() * Decimal::from(5) >= self.sum(amount.place).abs();
        let is_doubtful = match column.hint {
            _ if is_copy || column.is_zero() => false,
            Hint::Open | Hint::Paid | Hint::TakenOff | Hint::WithTax => true,
            Hint::Amount => !is_part(),
            // An open amount is the whole on some rows, or else a good part of it.
            Hint::Nothing => is_within(column, amount) && (has_whole() || is_sizeable()) && !is_part(),
            Hint::Tax => return self.weigh_tax(column, columns, amount),
            Hint::Bucket | Hint::Aside => false,
        };
        if is_doubtful {
            let text = format!(
                "What is the column {}? It looks like an amount, and only {} is read.",
                quoted(column.heading),
                quoted(amount.heading)
            );
            self.ask_use(column, text, &USES);
        }
    }

    fn weigh_tax(&mut self, tax: &Figures<'_>, columns: &[Figures<'_>], amount: &Figures<'_>) {
        let net = |row| amount.at(row) - sum_of(columns, Hint::Tax, row);
        let has_net = columns.iter().any(|it| it.all(|row, figure| is_near(figure, net(row))));
        // Tax rates are whole or half percentages.
        let is_a_rate_of = |base: &dyn Fn(usize) -> Decimal| {
            let halves = Decimal::from(200);
            tax.all(|row, figure| {
                let rate = (figure * halves).checked_div(base(row)).unwrap_or_default().round() / halves;
                rate.checked_mul(base(row)).is_some_and(|due| is_near(due, figure))
            })
        };
        let is_included = is_a_rate_of(&net) && !is_a_rate_of(&|row| amount.at(row));
        if has_net || is_included || has_word(amount.heading, "total") || amount.hint == Hint::WithTax {
            return;
        }
        if has_word(amount.heading, "net netto untaxed subtotal") {
            return self.header.added.push((Field::Amount, tax.place));
        }
        let text = format!("Does {} include the column {}?", quoted(amount.heading), quoted(tax.heading));
        let offers = [
            ("included", "Yes, it is included", Use::Not),
            ("added", "No, add it", Use::AddedTo(Field::Amount)),
        ];
        self.ask_use(tax, text, &offers);
    }

    fn ask_use(&mut self, column: &Figures<'_>, text: String, offers: &[Offer<'_, Use>]) {
        let stake = Some(self.sum(column.place));
        match self.asker.ask(Topic::Column(column.heading), text, stake, offers, self.log) {
            Some(Use::AddedTo(field)) if self.header.has(field) => {
                self.header.added.push((field, column.place))
            }
            Some(Use::As(field) | Use::AddedTo(field)) => self.read_as(field, column.place),
            Some(Use::Not) | None => {}
        }
    }
}

fn sum_of(columns: &[Figures<'_>], wanted: Hint, row: usize) -> Decimal {
    columns.iter().filter(|it| it.hint == wanted).map(|it| it.at(row)).sum()
}

pub(super) fn is_within(column: &Figures<'_>, amount: &Figures<'_>) -> bool {
    column.all(|row, figure| figure.abs() <= amount.at(row).abs() || is_near(figure, amount.at(row)))
}
