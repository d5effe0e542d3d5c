//! A statement that shows a transfer, but not as it was ordered, makes it an exception.

use rust_decimal::Decimal;
use wco_ledger::{Date, Statement, words};
use wco_report::treasury::{Event, Leg, Mismatch, Proposal, Receipt};

use super::Transaction;
use super::receipts::{Expected, MOST_FEE_SHARE};
use super::settling::DESK;
use crate::Error;
use crate::policy::plain;

/// How far the debit of an exchange may be from its estimate.
const MOST_RATE_MOVE: Decimal = rust_decimal::dec!(0.05);

impl Transaction<'_> {
    /// A debit may include the fee that the policy expects.
    pub(super) fn check_amount(&mut self, it: &Proposal, receipt: &Receipt) -> Result<(), Error> {
        let end = Expected::of(it, receipt.leg);
        let (booked, ordered) = (receipt.amount.abs(), end.amount.abs());
        let is_estimate = it.currency != it.debit_currency
            && (booked - ordered).abs().decimal() <= ordered * MOST_RATE_MOVE;
        let is_explained = receipt.leg == Leg::Debit && (is_estimate || booked == ordered + it.fee);
        if receipt.is_return || booked == ordered || is_explained {
            return Ok(());
        }
        let [booked, ordered] = [booked, ordered].map(|amount| words::exact_money(amount, end.currency));
        let note = format!(
            "{} shows {booked}, where {ordered} was ordered. Ask the bank. Posting a journal of what moved closes this.",
            end.account
        );
        self.mismatch(it, Mismatch::Amount, note)
    }

    /// Of an entry that quotes the transfer's id. A fee may be charged to any account, and an outsider's end is not
    /// the desk's to check.
    pub(super) fn check_account(
        &mut self,
        it: &Proposal,
        statement: &Statement,
        amount: Decimal,
        date: Date,
    ) -> Result<(), Error> {
        let (leg, kind) =
            if amount.is_sign_negative() { (Leg::Debit, "debit") } else { (Leg::Credit, "credit") };
        let end = Expected::of(it, leg);
        // A bank may show only the end of a number.
        let shown = plain(statement.account.rsplit(['/', '*']).next().unwrap_or_default());
        let ends_one = [&it.payer, &it.payee]
            .into_iter()
            .filter_map(|it| it.number.as_deref())
            .any(|it| shown.len() >= 4 && plain(it).ends_with(&shown));
        let is_in_place = statement.account.is_empty()
            || ends_one
            || [Leg::Debit, Leg::Credit]
                .into_iter()
                .any(|leg| Expected::of(it, leg).is_account_of(statement));
        let is_fee = amount.abs() < end.amount.abs() * MOST_FEE_SHARE;
        if is_in_place || is_fee || end.holder.entity.is_none() {
            return Ok(());
        }
        let note = format!(
            "A {kind} of {:.2} on {} quotes it, but on account {} and not {}. Ask the bank.",
            amount.abs(),
            words::date(date),
            wco_agents::clip(&statement.account, 60),
            end.account
        );
        self.mismatch(it, Mismatch::Account, note)
    }

    /// Once, however often it is seen.
    fn mismatch(&mut self, it: &Proposal, mismatch: Mismatch, note: String) -> Result<(), Error> {
        match self.desk.transfer(&it.id)?.notes.contains(&note) {
            true => Ok(()),
            false => self.record_as(DESK, Event::Mismatched { id: it.id.clone(), mismatch, note }),
        }
    }
}
