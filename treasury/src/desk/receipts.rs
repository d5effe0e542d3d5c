//! What the bank's files say of the transfers that were issued. Only a booked entry proves one.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;
use wco_ledger::{BankFile, Currency, Money, Movement, PaymentDetail, PaymentStatus, Statement, words};
use wco_report::Role;
use wco_report::treasury::{
    Event, Holder, Imported, Leg, Proposal, Receipt, Transfer, TransferId, TransferState,
};

use super::{Transaction, own_legs, sha256};
use crate::Error;
use crate::error::one_line;
use crate::policy::plain;

/// The bank has seen it before, and says nothing of how the first one fared.
const DUPLICATE: [&str; 7] = ["AM05", "DUPL", "DU01", "DU02", "DU03", "DU04", "DU05"];
const FAILED: [&str; 2] = ["RJCT", "CANC"];
/// From the earliest on. A report of an earlier stage than the one known is late, and is passed over.
const STAGES: [&str; 11] =
    ["RCVD", "ACTC", "PDNG", "PATC", "ACCP", "ACFC", "ACSP", "ACWC", "ACPD", "ACSC", "ACCC"];
/// How long after its day an entry with no reference may still be a transfer's, and its return.
const NEAR_DAYS: [i32; 2] = [5, 30];
pub(super) const MOST_FEE_SHARE: Decimal = rust_decimal::dec!(0.05);
/// German banks cut an MT940's text into numbered pieces, even in mid-word.
static SUBFIELD: LazyLock<Regex> = LazyLock::new(|| wco_agents::pattern(r"\?\d\d"));

/// One payment on a statement.
struct Line<'a> {
    movement: &'a Movement,
    amount: Decimal,
    instructed: Option<&'a (Decimal, String)>,
    references: String,
    /// How many of the same day and amount come before it.
    twins: usize,
}

/// One end of a transfer, as its statement should show it.
pub(super) struct Expected<'a> {
    proposal: &'a Proposal,
    leg: Leg,
    pub account: &'a str,
    pub holder: &'a Holder,
    pub currency: Currency,
    pub amount: Money,
}

impl Transaction<'_> {
    /// A file that is imported again changes nothing.
    pub fn import(&mut self, name: &str, bytes: &[u8], file: &BankFile) -> Result<Imported, Error> {
        self.require(Role::Analyst)?;
        let (name, hash) =
            (one_line("A file's name", name, 200)?, sha256(&[&String::from_utf8_lossy(bytes)]));
        if !self.desk.imported.contains(&hash) {
            self.record(Event::FileImported { name: name.clone(), hash })?;
        }
        let (before, mut warnings) = (self.desk.log.len(), Vec::new());
        match file {
            BankFile::Statuses(statuses) => self.hear(statuses)?,
            BankFile::Statements(statements) => {
                let unsound = statements.iter().filter(|it| it.difference().is_some_and(|it| !it.is_zero()));
                warnings.extend(unsound.map(|it| {
                    format!(
                        "The statement at line {} does not add up, so it proves nothing. Download it again.",
                        it.line
                    )
                }));
                self.observe(&name, statements)?;
            }
        }
        self.stop_dependants()?;
        Ok(Imported { events: self.desk.log[before..].iter().map(|it| it.event.words()).collect(), warnings })
    }

    /// One without both balances cannot be checked, so it gives only suggestions.
    pub fn observe(&mut self, file: &str, statements: &[Statement]) -> Result<(), Error> {
        let issued: Vec<_> =
            self.desk.transfers.iter().filter(|it| it.issued_at.is_some()).cloned().collect();
        for statement in statements.iter().filter(|it| it.difference().is_none_or(|it| it.is_zero())) {
            let ends: Vec<_> = issued
                .iter()
                .flat_map(|it| own_legs(it).filter_map(|leg| Expected::on(statement, &it.proposal, leg)))
                .collect();
            for line in if issued.is_empty() { Vec::new() } else { lines(statement) } {
                let is_named = |it: &Proposal| line.references.contains(&it.id.0);
                let is_anyones = !issued.iter().any(|it| is_named(&it.proposal));
                for end in ends.iter().filter(|it| is_anyones || is_named(it.proposal)) {
                    self.weigh(end, &line, file, !is_anyones, statement.difference().is_some())?;
                }
                for it in issued.iter().filter(|it| is_named(&it.proposal)) {
                    self.check_account(&it.proposal, statement, line.amount, line.movement.date)?;
                }
            }
        }
        self.stop_dependants()
    }

    fn weigh(
        &mut self,
        end: &Expected<'_>,
        line: &Line<'_>,
        file: &str,
        is_named: bool,
        is_checked: bool,
    ) -> Result<(), Error> {
        let (id, receipt) = (end.proposal.id.clone(), end.receipt(line, file));
        let (is_exact, since_sent) = (end.fits(line), receipt.date - end.proposal.send_on);
        let is_near = (0..=NEAR_DAYS[usize::from(receipt.is_return)]
            + (end.proposal.value_date - end.proposal.send_on))
            .contains(&since_sent);
        let is_likely = is_exact && is_near && receipt.is_return == line.movement.is_return;
        if !is_named && !is_likely {
            return Ok(());
        }
        let it = self.desk.transfer(&id)?;
        let known = it.receipts.iter().find(|it| (it.leg, it.is_return) == (receipt.leg, receipt.is_return));
        let seen =
            format!("{} on {}", words::exact_money(receipt.amount, end.currency), words::date(receipt.date));
        // A fee may quote the transfer, and a return may come less one.
        let is_fee = line.amount.abs() < end.amount.decimal().abs() * MOST_FEE_SHARE;
        // What comes back may be the second of two debits.
        let is_twice = it.notes.iter().any(|note| note.starts_with(&format!("{} shows it", end.account)));
        let is_proof =
            is_named && is_checked && since_sent >= -NEAR_DAYS[0] && !(receipt.is_return && is_twice);
        match known {
            _ if is_fee => Ok(()),
            Some(first) if is_named && (first.date, first.amount) != (receipt.date, receipt.amount) => self
                .note(
                    &id,
                    format!("{} shows it again: {seen}. Ask the bank whether it went twice.", end.account),
                ),
            Some(first) if is_named && first.file == file && first.entry != receipt.entry => {
                self.note(&id, format!("{} shows it twice: {seen}. Ask the bank.", end.account))
            }
            Some(_) => Ok(()),
            None if is_proof && (is_exact || (receipt.is_return && line.movement.is_return)) => {
                self.record(Event::Booked { id, receipt })
            }
            None => {
                let all = self.desk.transfers.iter().flat_map(|it| &it.receipts).chain(&it.suggestions);
                let is_new = !all.into_iter().any(|it| it.entry == receipt.entry);
                if is_new { self.record(Event::Suggested { id, receipt }) } else { Ok(()) }
            }
        }
    }

    /// A person's word that a suggested entry is this transfer's.
    pub fn confirm(&mut self, id: &TransferId, entry: &str) -> Result<Transfer, Error> {
        let it = self.desk.transfer(id)?;
        self.require_approver()?;
        let receipt = it.suggestions.iter().find(|it| it.entry.eq_ignore_ascii_case(entry.trim())).cloned();
        let receipt = receipt
            .ok_or_else(|| Error::Conflict(format!("No such entry is suggested for {}.", it.proposal.id)))?;
        let proposal = it.proposal.clone();
        self.record(Event::Booked { id: proposal.id.clone(), receipt: receipt.clone() })?;
        self.check_amount(&proposal, &receipt)?;
        self.stop_dependants()?;
        self.desk.transfer(id).cloned()
    }

    /// Its file, batch and payment share one id, so the first status with that id is the most specific.
    fn hear(&mut self, statuses: &[PaymentStatus]) -> Result<(), Error> {
        for it in self
            .desk
            .transfers
            .iter()
            .filter(|it| {
                it.issued_at.is_some() && ![TransferState::Done, TransferState::Returned].contains(&it.state)
            })
            .cloned()
            .collect::<Vec<_>>()
        {
            let (id, own) = (
                it.proposal.id.clone(),
                statuses.iter().filter(|status| plain(&status.id) == it.proposal.id.0),
            );
            let Some(code) = own.clone().next().map(|it| format!("{:.4}", plain(&it.code))) else { continue };
            let reasons: Vec<_> =
                own.flat_map(|it| &it.reasons).map(|it| wco_agents::clip(it, 120)).take(6).collect();
            let (said, stage) = (format!("{code} {}", reasons.join(" ")), |code: &str| {
                STAGES.iter().position(|it| *it == code)
            });
            let is_news =
                stage(&code) >= stage(if it.state == TransferState::Rejected { "ACPD" } else { "RCVD" });
            match FAILED.contains(&code.as_str()) {
                _ if it.state.has_failed() && is_news => self.note(
                    &id,
                    format!(
                        "Yet the bank reports {code}. It may have been paid: ask before you send it again."
                    ),
                )?,
                _ if it.state.has_failed() => {}
                true if reasons.iter().any(|it| DUPLICATE.contains(&it.as_str())) => {
                    self.note(
                        &id,
                        format!(
                            "The bank calls a file of it a duplicate ({}). The first may have been paid.",
                            said.trim()
                        ),
                    )?;
                }
                true if !it.receipts.is_empty() => {
                    self.note(&id, format!("The bank reports {}, but a statement shows it.", said.trim()))?
                }
                true => {
                    self.record(Event::StatusReported { id: id.clone(), code })?;
                    self.record(Event::Closed {
                        id,
                        state: TransferState::Rejected,
                        reason: format!("The bank says: {}.", said.trim()),
                    })?;
                }
                false if stage(&code).is_none() => self.note(
                    &id,
                    format!("The bank reports {}, which is no acceptance. Ask it.", said.trim()),
                )?,
                false if stage(&code) > it.bank_status.as_deref().and_then(stage) => {
                    self.record(Event::StatusReported { id, code })?
                }
                false => {}
            }
        }
        Ok(())
    }
}

impl<'a> Expected<'a> {
    /// None unless the statement is of that leg's account.
    fn on(statement: &Statement, proposal: &'a Proposal, leg: Leg) -> Option<Expected<'a>> {
        let end = Expected::of(proposal, leg);
        let is_in_currency =
            statement.currency.is_empty() || statement.currency.eq_ignore_ascii_case(end.currency.code());
        (end.is_account_of(statement) && is_in_currency).then_some(end)
    }

    pub fn of(proposal: &'a Proposal, leg: Leg) -> Expected<'a> {
        let (account, holder, currency, amount) = match leg {
            Leg::Debit => (&proposal.from_account, &proposal.payer, proposal.debit_currency, -proposal.debit),
            Leg::Credit => (&proposal.to_account, &proposal.payee, proposal.currency, proposal.amount),
        };
        Expected { proposal, leg, account, holder, currency, amount }
    }

    /// An MT940 may put a bank's code before the number, and a currency after it.
    pub fn is_account_of(&self, statement: &Statement) -> bool {
        let written = plain(statement.account.rsplit('/').next().unwrap_or_default());
        let names = [plain(&statement.account), written.trim_end_matches(self.currency.code()).to_owned()];
        self.holder.number.as_deref().into_iter().chain([self.account]).any(|it| names.contains(&plain(it)))
    }

    /// To the cent. The debit of an exchange was only estimated, so there the bank must quote the amount ordered.
    fn fits(&self, line: &Line<'_>) -> bool {
        let is_ordered = |(amount, currency): &(Decimal, String)| {
            *amount == self.proposal.amount.decimal() && currency == self.proposal.currency.code()
        };
        line.amount.abs() == self.amount.decimal().abs() || line.instructed.is_some_and(is_ordered)
    }

    fn receipt(&self, line: &Line<'_>, file: &str) -> Receipt {
        let (date, amount) = (line.movement.date, self.currency.round(line.amount));
        let entry = sha256(&[self.account, &date.to_string(), &amount.to_string(), &line.twins.to_string()]);
        Receipt {
            entry: format!("{entry:.8}"),
            leg: self.leg,
            is_return: amount.is_positive() != self.amount.is_positive(),
            account: self.account.to_owned(),
            date,
            amount,
            file: file.to_owned(),
            text: wco_agents::clip(format!("{} {}", line.movement.text, line.movement.reference).trim(), 140),
        }
    }
}

fn lines(statement: &Statement) -> Vec<Line<'_>> {
    let (mut lines, mut seen) = (Vec::new(), HashMap::<_, usize>::new());
    for movement in &statement.movements {
        let whole = PaymentDetail {
            references: format!("{} {}", movement.reference, movement.text),
            amount: Some(movement.amount.abs()),
            instructed: None,
        };
        let details = movement.details.iter().map(|it| (it, it.instructed.as_ref()));
        for (detail, instructed) in details
            .map(|(it, instructed)| (it.clone(), instructed))
            .chain(movement.details.is_empty().then_some((whole, None)))
        {
            let Some(size) = detail.amount.or(instructed.map(|it| it.0)) else { continue };
            let amount = if movement.amount.is_sign_negative() { -size } else { size };
            let twins = seen.entry((movement.date, amount)).and_modify(|it| *it += 1).or_default();
            lines.push(Line {
                movement,
                amount,
                instructed,
                references: plain(&SUBFIELD.replace_all(&detail.references, "")),
                twins: *twins,
            });
        }
    }
    lines
}
