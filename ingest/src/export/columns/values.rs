//! Unused columns that may hold the value of an order or of an inventory item.

use super::amounts::is_within;
use super::hint::{Hint, hint, is_plain};
use super::{Figures, Survey};
use crate::export::ask::Topic;
use crate::export::layout::Rank;
use crate::export::words::has_word;
use crate::field::Field;
use crate::text::quoted;

const VALUE: &str = "value valuation amount worth wert";
const NOT_AT_COST: &str = "retail sales sale selling list market opening in out percent unit rate";

impl Survey<'_, '_> {
    /// What is left to invoice, beside the whole order.
    pub(super) fn settle_order_value(&mut self) {
        let Some(whole) = self.field(Field::OpenAmount).filter(|it| hint(it.heading) != Hint::Open) else {
            return;
        };
        let is_rest =
            |it: &Figures<'_>| it.hint == Hint::Open && is_within(it, &whole) && !is_within(&whole, it);
        let Some(rest) = self.unused_figures().into_iter().find(is_rest) else { return };
        // A column headed only `Remaining` may count units.
        if is_plain(rest.heading) && has_word(rest.heading, "amount value invoice bill") {
            return self.read_as(Field::OpenAmount, rest.place);
        }
        self.ask_whether(&rest, Field::OpenAmount, "the value that is still to be invoiced");
    }

    /// A value that is not the quantity times the cost, which may be for a pack or a hundred.
    pub(super) fn settle_stock_value(&mut self) {
        let is_computed = self.header.layout.rank == Rank::General && !self.header.has(Field::Value);
        let Some((held, cost)) =
            self.field(Field::OnHand).zip(self.field(Field::UnitCost)).filter(|_| is_computed)
        else {
            return;
        };
        let differs = |it: &Figures<'_>| {
            let agrees = it.all(|row, value| {
                let computed = held.at(row).saturating_mul(cost.at(row));
                computed.saturating_sub(value).abs() <= computed.abs() / rust_decimal::Decimal::ONE_HUNDRED
            });
            has_word(it.heading, VALUE) && !has_word(it.heading, NOT_AT_COST) && !agrees
        };
        if let Some(value) = self.unused_figures().into_iter().find(differs) {
            self.ask_whether(&value, Field::Value, "the value at cost of what is on hand");
        }
    }

    fn ask_whether(&mut self, column: &Figures<'_>, field: Field, meaning: &str) {
        let text = format!("Is the column {} {meaning}?", quoted(column.heading));
        let offers = [("value", "Yes, use it", true), ("unused", "No, leave it out", false)];
        let stake = Some(self.sum(column.place));
        if self.asker.ask(Topic::Column(column.heading), text, stake, &offers, self.log) == Some(true) {
            self.read_as(field, column.place);
        }
    }
}
