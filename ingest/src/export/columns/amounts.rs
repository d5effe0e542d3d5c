//! Unused columns of amounts, in a ledger that has none for what is open.

use rust_decimal::Decimal;

use super::{Figures, Survey, is_near};
use crate::export::ask::{Offer, Topic};
use crate::export::header::without_unit;
use crate::export::layout::Rank;
use crate::export::tie;
use crate::export::words::{has_word, is_bucket};
use crate::field::Field;
use crate::text::quoted;

const NO_AMOUNT: &str = "day days age aging ageing quantity percent pct rate limit id number code reference date year month \
    week period count terms foreign fcy fc opening overdue past late phone zip item line running cumulative";
const OPEN: &str = "outstanding open remaining remainder balance unpaid owed owing owes due residual pending left unsettled \
    uncleared unallocated unapplied uncollected rest offen offener saldo solde restant pendiente openstaand";
const PAID: &str = "paid received settled applied collected payment payments receipt receipts allocated cleared bezahlt gezahlt";
const TAKEN_OFF: &str = "credit credits credited written writeoff withheld withholding retention retainage advance deposit prepaid";
const TAX: &str = "tax taxes vat gst hst cgst sgst igst mwst ust tva iva btw";
const WITH_TAX: &str = "incl inc including inclusive gross grand brutto ttc";
/// Parts of an amount, and other views of it.
const ASIDE: &str = "net netto untaxed subtotal sub excl ex excluding taxable discount freight shipping rounding rounded adjustment \
    cost cogs margin profit commission price unit base home local lcy functional reporting currency";
const AMOUNT: &str = "amount value total sum betrag montant importe";

/// What a heading suggests.
#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    Open,
    Paid,
    TakenOff,
    Tax,
    WithTax,
    Bucket,
    Aside,
    Amount,
    Nothing,
}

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

pub fn hint(heading: &str) -> Hint {
    let says = |list| has_word(heading, list);
    match () {
        () if is_bucket(heading) && !says("due days day month months") => Hint::Bucket,
        () if is_bucket(heading) && (says("not") || heading.contains(|it: char| it.is_ascii_digit())) => {
            Hint::Bucket
        }
        () if says(NO_AMOUNT) && !heading.to_lowercase().contains("to date") => Hint::Aside,
        () if says(TAX) && !says(WITH_TAX) => {
            if says("net excl ex excluding before") {
                Hint::Aside
            } else {
                Hint::Tax
            }
        }
        () if says(OPEN) || (says(PAID) && says("not be")) => Hint::Open,
        () if says(PAID) => Hint::Paid,
        () if says(TAKEN_OFF) => Hint::TakenOff,
        () if says(WITH_TAX) && !says("margin profit") => Hint::WithTax,
        () if says(ASIDE) => Hint::Aside,
        () if says(AMOUNT) => Hint::Amount,
        () => Hint::Nothing,
    }
}

pub fn says_what_is_open(heading: &str) -> bool {
    matches!(hint(heading), Hint::Open | Hint::Paid)
}

impl Survey<'_, '_> {
    pub(super) fn settle_amounts(&mut self) {
        if self.has_open() {
            return;
        }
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
        let paid = self.header.column(Field::Paid).or_else(|| only(&|it| it.hint == Hint::Paid));
        let by_sum = || {
            let paid = Some(self.figures(paid?)).filter(|it| !it.is_zero())?;
            only(&|it| {
                it.hint != Hint::Bucket && it.all(|row, open| is_near(open + paid.at(row), amount.at(row)))
            })
        };
        let buckets: Vec<_> =
            self.header.unused().filter(|(_, heading)| hint(heading) == Hint::Bucket).collect();
        let has_all_ages = buckets.len() > 2
            && columns.iter().any(|it| it.hint == Hint::Bucket)
            && buckets.iter().any(|(_, heading)| has_word(heading, "current not"));
        if let Some(open) = by_total.or_else(by_sum).or_else(|| only(&|it| it.hint == Hint::Open)) {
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
        let is_doubtful = match column.hint {
            _ if is_copy || column.is_zero() => false,
            Hint::Open | Hint::Paid | Hint::TakenOff | Hint::WithTax => true,
            Hint::Amount => !is_part(),
            // An open amount is the whole on some rows, and less on others.
            Hint::Nothing => is_within(column, amount) && has_whole() && !is_part(),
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

fn is_within(column: &Figures<'_>, amount: &Figures<'_>) -> bool {
    column.all(|row, figure| figure.abs() <= amount.at(row).abs() || is_near(figure, amount.at(row)))
}
