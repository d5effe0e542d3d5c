//! A column of balances that run from row to row, which is not what is open of each.

use foldhash::HashMap;
use rust_decimal::Decimal;

use super::{Figures, Survey, is_near};
use crate::export::ask::Topic;
use crate::export::fit::ANSWERED;
use crate::export::layout::Rank;

use crate::field::Field;
use crate::text::quoted;

#[derive(Clone, Copy)]
enum Reading {
    Amounts,
    Open,
    Unused,
}

impl Survey<'_, '_> {
    pub(super) fn settle_running_balance(&mut self) -> Result<(), String> {
        let Some(balance) =
            self.field(Field::OpenAmount).filter(|_| self.header.layout.rank == Rank::General)
        else {
            return Ok(());
        };
        let amount = self.field(Field::Amount);
        let others = if amount.is_some() { Vec::new() } else { self.unused_figures() };
        let unpaid = amount.as_ref().zip(self.field(Field::Paid)).map(|(amount, paid)| Figures {
            cells: (0..self.rows.len()).map(|row| Some(amount.at(row) - paid.at(row).abs())).collect(),
            ..paid
        });
        let moves: Vec<_> = amount.iter().chain(&others).chain(&unpaid).collect();
        let is_partys = amount.as_ref().is_some_and(|amount| self.is_partys_balance(&balance, amount));
        if !is_partys && ![false, true].into_iter().any(|by_party| self.runs(&balance, &moves, by_party)) {
            return Ok(());
        }
        let text = format!(
            "Is this a list of open items? Its column {} runs on from row to row, as in a statement of account or a general ledger.",
            quoted(balance.heading)
        );
        let offers = [
            ("unused", "No: leave the file out", Reading::Unused),
            ("open", "Yes, and that column is what is open of each row", Reading::Open),
            ("amounts", "Count each row's own amount, less payments and credits", Reading::Amounts),
        ];
        let offers = if amount.is_some() { &offers[..] } else { &offers[..2] };
        let reading = match amount {
            Some(amount) if self.header.has(Field::Due) && is_sum_so_far(&balance, &amount) => {
                Some(Reading::Amounts)
            }
            _ => self.asker.ask(
                Topic::RunningBalance(balance.heading),
                text,
                Some(self.sum(balance.place)),
                offers,
                self.log,
            ),
        };
        match reading {
            Some(Reading::Unused) => return Err(ANSWERED.to_owned()),
            Some(Reading::Amounts) => {
                self.header.places.remove(&Field::OpenAmount);
                self.header.passed_over.push(balance.place);
            }
            Some(Reading::Open) | None => {}
        }
        Ok(())
    }

    /// Whether two documents of one party show one balance, which is more than either's amount.
    fn is_partys_balance(&self, balance: &Figures<'_>, amount: &Figures<'_>) -> bool {
        let cell = |row: usize, field| self.header.cell(self.rows[row], field);
        (1..self.rows.len()).any(|row| {
            cell(row, Field::Party) == cell(row - 1, Field::Party)
                && cell(row, Field::Invoice) != cell(row - 1, Field::Invoice)
                && balance.at(row) == balance.at(row - 1)
                && amount.at(row) != amount.at(row - 1)
                && [row - 1, row]
                    .iter()
                    .all(|it| !amount.at(*it).is_zero() && balance.at(*it).abs() > amount.at(*it).abs())
        })
    }

    /// Whether most balances differ from the one before by the movement of one of the two rows.
    fn runs(&self, balance: &Figures<'_>, moves: &[&Figures<'_>], by_party: bool) -> bool {
        let is_own = |row| moves.iter().any(|it| is_near(it.at(row).abs(), balance.at(row).abs()));
        let mut last = HashMap::default();
        let mut pairs = 0;
        let mut steps = 0;
        let mut is_ever_more = false;
        for (row, line) in self.rows.iter().enumerate() {
            let party = if by_party { self.header.cell(line, Field::Party) } else { "" };
            let Some(before) = last.insert(party, row) else { continue };
            let change = (balance.at(row) - balance.at(before)).abs();
            let is_payment = moves.iter().any(|it| it.at(row) < Decimal::ZERO);
            // Open items that are whole or settled would pass for a balance that starts or ends at zero.
            let is_at_zero = balance.at(before).is_zero() || (balance.at(row).is_zero() && !is_payment);
            if is_at_zero || (is_own(row) && is_own(before)) || moves.iter().all(|it| it.at(row).is_zero()) {
                continue;
            }
            let is_step = |at| moves.iter().any(|it| !change.is_zero() && is_near(it.at(at).abs(), change));
            pairs += 1;
            steps += usize::from(is_step(row) || is_step(before));
            is_ever_more |= [row, before]
                .iter()
                .any(|at| moves.iter().all(|it| it.at(*at).abs() < balance.at(*at).abs()));
        }
        steps * 2 > pairs && (is_ever_more || steps > 1)
    }
}

/// A list of invoices with their sum so far beside them.
fn is_sum_so_far(balance: &Figures<'_>, amount: &Figures<'_>) -> bool {
    balance.all(|row, sum| {
        let before = row.checked_sub(1).map_or(Decimal::ZERO, |before| balance.at(before));
        amount.at(row) > Decimal::ZERO && is_near(before + amount.at(row), sum)
    })
}
