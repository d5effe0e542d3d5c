//! A way for money to go, with its cost and its days.

use rust_decimal::{Decimal, RoundingStrategy};
use wco_forecast::DAYS;
use wco_ledger::{Calendar, Currency, Date, Money};
use wco_report::treasury::{Action, Holder, Proposal, TransferId};

use crate::policy::{Destination, plain};
use crate::position::{Entry, Position, Shift};

/// The facility as an end of a transfer, and the destination that its repayments go to.
pub(crate) const REVOLVER: &str = "Revolver";
const SPOT_DAYS: u8 = 2;

#[derive(Clone, Copy)]
pub(crate) enum End<'a> {
    Account(usize),
    Revolver,
    Payee(&'a Destination),
}

#[derive(Clone)]
pub(crate) struct Route<'a> {
    pub from: End<'a>,
    pub to: End<'a>,
    pub action: Action,
    pub fee: Money,
    pub spread: Decimal,
    /// What the borrower pays in a year.
    pub interest_rate: Option<Decimal>,
    days: u8,
    /// Of what leaves and of what arrives, each with its rate.
    pub currencies: [(Currency, Decimal); 2],
    calendars: [Calendar; 2],
}

pub(crate) fn is_revolver(action: Action) -> bool {
    matches!(action, Action::RevolverDraw | Action::RevolverRepay)
}

impl End<'_> {
    pub fn account(self) -> Option<usize> {
        if let End::Account(at) = self { Some(at) } else { None }
    }
}

impl<'a> Position<'a> {
    /// None if a payee's currency has no rate.
    pub fn route(&self, from: End<'a>, to: End<'a>) -> Option<Route<'a>> {
        let (books, costs) = (self.books(), &self.terms.costs);
        let [source, target] = [from, to].map(|it| it.account().map(|at| &self.accounts[at]));
        let currency = |end| match end {
            End::Account(at) => Some((self.accounts[at].details.currency, self.accounts[at].rate)),
            End::Payee(&Destination { currency: Some(it), .. }) => Some((it, books.rate(it, books.as_of)?)),
            End::Revolver | End::Payee(_) => Some((self.currency(), Decimal::ONE)),
        };
        let currencies = [currency(from)?, currency(to)?];
        let is_exchange = currencies[0].0 != currencies[1].0;
        let action = match (from, to, source.zip(target)) {
            (End::Revolver, ..) => Action::RevolverDraw,
            (_, End::Revolver, _) => Action::RevolverRepay,
            (.., Some((one, other))) if one.entity != other.entity => Action::IntercompanyLoan,
            (.., Some(_)) if !is_exchange => Action::Sweep,
            _ => Action::Wire,
        };
        let is_one_bank = source.zip(target).is_some_and(|(one, other)| {
            one.details.bank.as_deref().map(plain) == other.details.bank.as_deref().map(plain)
        });
        let (channel, usual_days) = match () {
            () if is_revolver(action) => (costs.revolver, 0),
            () if is_exchange => (costs.exchange, SPOT_DAYS),
            () if is_one_bank => (costs.same_bank, 0),
            () => (costs.other_bank, 0),
        };
        let notice = source.and_then(|it| it.investment).map_or(0, |it| it.days);
        let calendar = |(it, _)| {
            if it == self.currency() { books.settings.calendar.clone() } else { Calendar::for_currency(it) }
        };
        Some(Route {
            from,
            to,
            action,
            fee: self.currency().round(channel.fee),
            spread: if is_exchange { costs.exchange_spread.decimal() } else { Decimal::ZERO },
            interest_rate: match action {
                Action::IntercompanyLoan => Some(costs.intercompany_rate.decimal()),
                Action::RevolverDraw => books.settings.facility.as_ref().map(|it| it.interest_rate.decimal()),
                _ => None,
            },
            days: channel.days.unwrap_or(usual_days).max(notice),
            calendars: currencies.map(calendar),
            currencies,
        })
    }

    /// The destination in force that has this end's number.
    pub fn listed(&self, end: End<'a>) -> Option<&'a Destination> {
        let mut all = self.policy?.destinations(self.today).map(|(_, it)| it);
        match end {
            End::Account(at) => {
                all.find(|it| self.accounts[at].details.iban.as_deref().map(plain) == Some(plain(&it.number)))
            }
            End::Revolver => all.find(|it| plain(&it.name) == plain(REVOLVER)),
            End::Payee(payee) => all.find(|it| plain(&it.number) == plain(&payee.number)),
        }
    }

    fn named(&self, end: End<'a>) -> (String, Holder) {
        let outside = |it: &Destination| Holder {
            entity: None,
            number: Some(it.number.clone()).filter(|it| !it.is_empty()),
            bic: it.bic.clone(),
        };
        match end {
            // The policy's bank code outranks the books', which more people may edit.
            End::Account(at) => {
                let own = self.accounts[at].holder();
                (
                    self.accounts[at].name.clone(),
                    Holder { bic: self.listed(end).and_then(|it| it.bic.clone()).or(own.bic), ..own },
                )
            }
            End::Revolver => (REVOLVER.to_owned(), self.listed(end).map(outside).unwrap_or_default()),
            End::Payee(payee) => (payee.name.clone(), outside(payee)),
        }
    }
}

impl<'a> Route<'a> {
    pub fn is_open(&self, date: Date) -> bool {
        self.calendars.iter().all(|it| it.is_open(date))
    }

    /// Each day on which it can be sent, in order, with the day on which it then arrives.
    pub fn dates(&self, position: &Position<'_>) -> Vec<(Date, Date)> {
        let open: Vec<_> =
            position.first_send().through(position.date(DAYS - 1)).filter(|&it| self.is_open(it)).collect();
        open.iter().copied().zip(open.iter().copied().skip(self.days.into())).collect()
    }

    /// In the company's currency.
    pub fn value(&self, amount: Money, home: Currency) -> Money {
        if self.currencies[1].0 == home { amount } else { home.round(amount * self.currencies[1].1) }
    }

    /// Amount × its rate ÷ the source's × (1 + spread), rounded up: 1,000 euros at 1.10 and 0.2% cost 1,102.20 dollars.
    pub fn debit(&self, amount: Money) -> Money {
        let [(source, out), (target, into)] = self.currencies;
        if source == target {
            return amount;
        }
        let exact = (amount * into * (Decimal::ONE + self.spread)).checked_div(out).unwrap_or_default();
        source.round(exact.round_dp_with_strategy(source.decimals(), RoundingStrategy::AwayFromZero))
    }

    pub fn shift(&self, home: Currency, [send, arrive]: [usize; 2], amount: Money) -> Shift {
        let out =
            self.from.account().map(|account| Entry { account, day: send, amount: -self.debit(amount) });
        let into = self.to.account().map(|account| Entry { account, day: arrive, amount });
        let drawn = out.or(into).filter(|_| is_revolver(self.action)).map(|it| (it.day, it.amount));
        Shift { out, into, drawn, sent: Some((send, self.value(amount, home))) }
    }

    /// Still without its id, reason, claims and the transfers that fund it.
    pub fn proposal(
        &self,
        position: &Position<'a>,
        (send_on, value_date): (Date, Date),
        amount: Money,
    ) -> Proposal {
        let ((from_account, payer), (to_account, payee)) =
            (position.named(self.from), position.named(self.to));
        let value = self.value(amount, position.currency());
        let (approvers, claim) =
            position.policy.map_or((1, None), |it| it.approvers(value, [position.today, send_on]));
        Proposal {
            id: TransferId(String::new()),
            action: self.action,
            from_account,
            to_account,
            currency: self.currencies[1].0,
            amount,
            value_date,
            reason: String::new(),
            send_on,
            debit: self.debit(amount),
            debit_currency: self.currencies[0].0,
            value,
            fee: self.fee,
            interest_rate: self.interest_rate,
            payer,
            payee,
            claims: Vec::from_iter(claim.cloned()),
            after: Vec::new(),
            reserve_until: send_on + RESERVE_DAYS,
            approvers,
        }
    }
}

/// For this long after a transfer, its source must keep its floor, unless the plan refills it sooner.
const RESERVE_DAYS: i32 = 7;
