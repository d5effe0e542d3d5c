//! Every floor and limit as room that is left on each day. The planner and the cage read the same gauges.

use std::collections::BTreeMap;
use std::ops::Range;

use rust_decimal::Decimal;
use wco_forecast::DAYS;
use wco_ledger::{Currency, Money, Share};
use wco_report::treasury::{ClaimId, Gap};

use crate::policy::{Claim, Rule, plain};
use crate::position::{Entry, Position, Shift};

const COVERAGE_DAYS: u8 = 30;

#[derive(Clone)]
pub(crate) struct Gauge {
    pub subject: String,
    pub kind: Kind,
    pub currency: Currency,
    /// Negative is a breach.
    pub room: Vec<Money>,
    /// The claim that sets each day's.
    pub claims: Vec<Option<ClaimId>>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Kind {
    /// Under these accounts together.
    Floor(Vec<usize>),
    /// Over these accounts, as a share of all cash.
    Bank(Vec<usize>, Share),
    Coverage,
    Availability,
    /// What is drawn, and may be repaid.
    Repayable,
    /// What these accounts may put aside, and the last day on which a repayment counts. Only the planner has it.
    Idle(Vec<usize>, usize),
    /// What this one account will not soon need, and so may invest. Only the planner has it.
    Lasting(Vec<usize>),
    /// Over this many days.
    Period(usize),
}

impl Gauge {
    pub fn new(
        subject: impl Into<String>,
        kind: Kind,
        currency: Currency,
        room: impl Fn(usize) -> Money,
    ) -> Gauge {
        Gauge {
            subject: subject.into(),
            kind,
            currency,
            room: (0..DAYS).map(room).collect(),
            claims: vec![None; DAYS],
        }
    }

    /// On days when the claim is not in force, nothing is asked.
    fn by(mut self, claim: &Claim, position: &Position<'_>) -> Gauge {
        for day in 0..DAYS {
            match claim.is_in_force(position.date(day).max(position.today)) {
                true => self.claims[day] = Some(claim.id.clone()),
                false => self.room[day] = self.currency.round(Money::LIMIT.into()),
            }
        }
        self
    }

    /// The days on which a transfer changes the room, and by how much.
    pub fn effects(
        &self,
        position: &Position<'_>,
        shift: &Shift,
    ) -> impl Iterator<Item = (Range<usize>, Money)> {
        let worth = |it: Entry| (it.day..DAYS, position.worth(it.account, it.amount, self.currency));
        let within = |accounts: &[usize]| {
            [shift.out, shift.into].map(|it| it.filter(|it| accounts.contains(&it.account)))
        };
        let from = |it: Option<(usize, Money)>, sign: fn(Money) -> Money| {
            [it.map(|(day, amount)| (day..DAYS, sign(amount))), None]
        };
        let effects = match &self.kind {
            Kind::Idle(..) if !position.puts_aside(shift) && !position.may_be_repaid(shift) => [None, None],
            Kind::Idle(_, last) if shift.drawn.is_some_and(|(day, _)| day > *last) => [None, None],
            Kind::Lasting(_) if !position.puts_aside(shift) || shift.drawn.is_some() => [None, None],
            Kind::Floor(accounts) | Kind::Idle(accounts, _) | Kind::Lasting(accounts) => {
                match within(accounts) {
                    [Some(_), Some(_)] => [None, None],
                    entries => entries.map(|it| it.map(worth)),
                }
            }
            // Cash in transit counts at the bank that it goes to, and a draw is never a way to dilute a share.
            Kind::Bank(accounts, share) => {
                let held: Money = within(accounts).into_iter().flatten().map(|it| worth(it).1).sum();
                let left = shift.out.filter(|_| shift.into.is_none()).map_or(Money::ZERO, |it| worth(it).1);
                from(
                    shift.out.or(shift.into).map(|it| (it.day, self.currency.round(left * *share) - held)),
                    |it| it,
                )
            }
            Kind::Coverage if shift.drawn.is_some() || shift.out.and(shift.into).is_some() => [None, None],
            Kind::Coverage => [shift.out, shift.into].map(|it| it.map(worth)),
            Kind::Availability => from(shift.drawn, |it| -it),
            Kind::Repayable => from(shift.drawn, |it| it),
            Kind::Period(days) => [shift.sent.map(|(day, value)| (day..DAYS.min(day + days), -value)), None],
        };
        effects.into_iter().flatten().filter(|(_, amount)| !amount.is_zero())
    }

    pub fn with<'a>(mut self, position: &Position<'_>, shifts: impl IntoIterator<Item = &'a Shift>) -> Gauge {
        let effects: Vec<_> =
            shifts.into_iter().flat_map(|it| self.effects(position, it).collect::<Vec<_>>()).collect();
        effects
            .into_iter()
            .for_each(|(days, amount)| self.room[days].iter_mut().for_each(|it| *it += amount));
        self
    }

    pub fn gap(&self, position: &Position<'_>, days: impl Iterator<Item = usize> + Clone) -> Option<Gap> {
        let kind = match self.kind {
            Kind::Floor(_) => "under its floor",
            Kind::Bank(..) => "over its share of cash",
            Kind::Coverage => "short of its coverage ratio",
            Kind::Availability => "over what may be drawn",
            Kind::Repayable => "repaid beyond what is drawn",
            Kind::Idle(..) => "putting aside more than it holds",
            Kind::Lasting(_) => "investing what it will soon need",
            Kind::Period(_) => "over its limit",
        };
        let short = days.filter(|&day| self.room[day].is_negative());
        let (first, worst) = (short.clone().min()?, short.clone().min_by_key(|&day| self.room[day])?);
        let mut claims: Vec<_> = short.filter_map(|day| self.claims[day].clone()).collect();
        claims.sort();
        claims.dedup();
        Some(Gap {
            subject: self.subject.clone(),
            kind: kind.to_owned(),
            currency: self.currency,
            date: position.date(first),
            amount: -self.room[first],
            worst_date: position.date(worst),
            worst_amount: -self.room[worst],
            claims,
        })
    }
}

impl Position<'_> {
    /// Before any transfer. The first are the accounts' own floors, in their order.
    pub fn gauges(&self) -> Vec<Gauge> {
        let (home, mut gauges) = (self.currency(), self.floors());
        if let Some((facility, ceiling)) =
            self.books().settings.facility.as_ref().zip(self.cash.ceiling.as_ref())
        {
            gauges.push(Gauge::new("The revolver", Kind::Availability, home, |day| {
                ceiling[day] - facility.drawn
            }));
            gauges.push(Gauge::new("The revolver", Kind::Repayable, home, |_| facility.drawn));
        }
        for claim in self.claims() {
            match claim.rule {
                Rule::BankShare(share) => gauges.extend(self.banks(share).map(|it| it.by(claim, self))),
                Rule::LiquidityCoverage { ratio, days } => {
                    gauges.push(self.coverage(ratio, days.unwrap_or(COVERAGE_DAYS)).by(claim, self))
                }
                Rule::PeriodLimit { amount, hours } => {
                    let kind = Kind::Period(hours.div_ceil(24).into());
                    gauges
                        .push(Gauge::new("What is sent", kind, home, |_| home.round(amount)).by(claim, self));
                }
                _ => {}
            }
        }
        gauges
    }

    fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.policy.into_iter().flat_map(|it| &it.claims)
    }

    fn total(&self, accounts: &[usize], day: usize, currency: Currency) -> Money {
        accounts
            .iter()
            .map(|&account| self.worth(account, self.accounts[account].closes[day], currency))
            .sum()
    }

    /// Floors under the same accounts are one gauge, which the highest sets.
    fn floors(&self) -> Vec<Gauge> {
        let floor = |subject: &str, accounts: Vec<usize>, value: Money| {
            let (currency, least) = match accounts[..] {
                [account] => {
                    (self.accounts[account].details.currency, self.accounts[account].amount_of(value))
                }
                _ => (self.currency(), value),
            };
            Gauge::new(subject, Kind::Floor(accounts.clone()), currency, |day| {
                self.total(&accounts, day, currency) - least
            })
        };
        let own = self.accounts.iter().enumerate().map(|(at, account)| {
            let least = account.details.held_minimum.unwrap_or_default();
            Gauge::new(&account.name, Kind::Floor(vec![at]), account.details.currency, |day| {
                account.closes[day] - least
            })
        });
        let (mut gauges, minimum) = (own.collect::<Vec<_>>(), self.books().settings.minimum_cash);
        let is_binding = minimum > self.accounts.iter().filter_map(|it| it.details.minimum).sum()
            && !self.accounts.is_empty();
        let whole = is_binding.then(|| floor("All cash", (0..self.accounts.len()).collect(), minimum));
        let claimed = self.claims().filter_map(|claim| {
            let Rule::MinimumCash { amount, days, .. } = claim.rule else { return None };
            let (subject, accounts) = self.scope(claim).filter(|(_, accounts)| !accounts.is_empty())?;
            let value = amount
                .unwrap_or_default()
                .max(self.daily_outflow(&accounts) * Decimal::from(days.unwrap_or(0)));
            Some(floor(&subject, accounts, self.currency().round(value)).by(claim, self))
        });
        for new in whole.into_iter().chain(claimed) {
            let Some(same) = gauges.iter_mut().find(|it| it.kind == new.kind) else {
                gauges.push(new);
                continue;
            };
            for day in (0..DAYS).filter(|&day| new.room[day] <= same.room[day]).collect::<Vec<_>>() {
                (same.room[day], same.claims[day]) = (new.room[day], new.claims[day].clone());
            }
        }
        gauges
    }

    /// A sentence for each name in the policy that the books lack.
    pub fn unknown_scopes(&self) -> impl Iterator<Item = String> {
        let floors = self.claims().filter(|it| it.is_in_force(self.today) && !self.accounts.is_empty());
        let floors = floors.filter_map(|claim| {
            Some((format!("Claim {}", claim.id), self.scope(claim).filter(|it| it.1.is_empty())?.0))
        });
        let accounts =
            self.terms.investments.iter().map(|it| &it.account).chain(&self.terms.desk.facility_account);
        let accounts = accounts
            .filter(|name| self.find(name).is_none())
            .map(|name| ("The policy".to_owned(), name.clone()));
        floors.chain(accounts).map(|(part, name)| {
            format!("{part} names {name}, which the books' free accounts lack. Spell it as they do.")
        })
    }

    /// The name and the accounts of a claim's minimum.
    fn scope(&self, claim: &Claim) -> Option<(String, Vec<usize>)> {
        let operating = (0..self.accounts.len()).filter(|&at| self.accounts[at].investment.is_none());
        Some(match &claim.rule {
            Rule::MinimumCash { account: Some(name), .. } => (name.clone(), Vec::from_iter(self.find(name))),
            Rule::MinimumCash { entity: Some(name), .. } => (
                format!("The operating cash of {name}"),
                operating.filter(|&at| plain(&self.accounts[at].entity) == plain(name)).collect(),
            ),
            Rule::MinimumCash { .. } => ("Operating cash".to_owned(), operating.collect()),
            _ => return None,
        })
    }

    /// The 13 weeks' payments ÷ their business days: 630,000 over 63 is 10,000.
    fn daily_outflow(&self, accounts: &[usize]) -> Decimal {
        let open = (0..DAYS).filter(|&day| self.books().settings.calendar.is_open(self.date(day))).count();
        let paid: Money = accounts.iter().flat_map(|&account| &self.accounts[account].outflow).copied().sum();
        paid.decimal().checked_div(open.into()).unwrap_or_default()
    }

    /// An account that names no bank is at none.
    fn banks(&self, share: Share) -> impl Iterator<Item = Gauge> {
        let (home, all, mut banks) =
            (self.currency(), Vec::from_iter(0..self.accounts.len()), BTreeMap::new());
        for (at, bank) in all.iter().filter_map(|&at| Some((at, self.accounts[at].details.bank.as_deref()?)))
        {
            banks.entry(plain(bank)).or_insert((bank, Vec::new())).1.push(at);
        }
        banks.into_values().map(move |(bank, accounts)| {
            let room = |day| {
                home.round(self.total(&all, day, home).max(Money::ZERO) * share)
                    - self.total(&accounts, day, home)
            };
            Gauge::new(bank, Kind::Bank(accounts.clone(), share), home, room)
        })
    }

    /// Cash + availability + the coming days' receipts − ratio × their payments. With 100, 20 and 400 against
    /// payments of 500, a ratio of 1.1 is missed by 30.
    fn coverage(&self, ratio: Decimal, days: u8) -> Gauge {
        let (home, all) = (self.currency(), Vec::from_iter(0..self.accounts.len()));
        let drawn = self.books().settings.facility.as_ref().map_or(Money::ZERO, |it| it.drawn);
        Gauge::new("Liquidity", Kind::Coverage, home, |day| {
            let last = (day + usize::from(days)).min(DAYS - 1);
            let paid: Money = self.accounts.iter().flat_map(|it| &it.outflow[day + 1..=last]).copied().sum();
            let available =
                self.cash.ceiling.as_ref().map_or(Money::ZERO, |it| (it[day] - drawn).max(Money::ZERO));
            self.total(&all, last, home) + paid + available - home.round(paid * ratio)
        })
    }
}
