//! The routes and days that are worth the solver's time, and what each costs.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::Money;
use wco_report::treasury::Action;

use super::Move;
use crate::gauge::{Gauge, Kind};
use crate::position::{Position, Shift};
use crate::route::{End, Route};

/// With a policy that sets none.
const SMALLEST_TRANSFER: i64 = 100;
/// What falls due over a long weekend is all sent on the day before it.
const CLOSED_DAYS: usize = 3;
/// A day under a floor, as a share of the gap. It outweighs any cost, and payroll outweighs 45 days of any other.
const GAP: f64 = 1.0;
const PAYROLL_GAP: f64 = 100.0;
/// Where cash is invested, the weight of any that comes only on a payday, as a share of it, beyond the plan's yield.
const LAST_MINUTE: f64 = 2e-3;
const OVER_SHARE: f64 = 0.02;

/// Added to an action's cost, as a share of the amount, so that the simpler one wins where costs are equal.
fn preference(action: Action) -> f64 {
    match action {
        Action::Sweep => 2e-6,
        Action::Wire => 2e-5,
        Action::IntercompanyLoan => 4e-5,
        Action::RevolverDraw => 5e-4,
        Action::RevolverRepay => 2e-6,
    }
}

pub(crate) struct Network<'a> {
    pub position: &'a Position<'a>,
    pub days: usize,
    /// With the transfers that are under way.
    pub gauges: Vec<Gauge>,
    pub lanes: Vec<Lane<'a>>,
    /// In the company's currency.
    pub smallest: Money,
    pub largest: Option<Money>,
    /// A repayment after it would rest on the forecast.
    pub(super) last_idle_day: usize,
}

pub(crate) struct Lane<'a> {
    pub route: Route<'a>,
    /// Every pair of days on which it can be sent and arrive, and whether the solver is offered it.
    pub days: Vec<([usize; 2], bool)>,
    /// Those that it moves.
    pub gauges: Vec<usize>,
    pub likely_value: f64,
}

/// From an account or the revolver to another, and the days by which cash is wanted there. With none, any day.
type Wanted = BTreeMap<(Option<usize>, Option<usize>), Option<BTreeSet<usize>>>;

impl<'a> Network<'a> {
    /// Nothing is taken from the accounts `in_doubt`, whose balances are not known.
    pub fn of(
        position: &'a Position<'a>,
        under_way: &[Shift],
        in_doubt: &[usize],
        days: usize,
    ) -> Network<'a> {
        let (policy, home) = (position.policy, position.currency());
        let gauges = position.gauges().into_iter().map(|it| it.with(position, under_way));
        let smallest = position.terms.desk.smallest_transfer.or(policy.map(|_| SMALLEST_TRANSFER.into()));
        let mut network = Network {
            position,
            days,
            gauges: gauges.collect(),
            lanes: Vec::new(),
            smallest: home.round(smallest.unwrap_or_default()),
            largest: position
                .today
                .through(position.date(days - 1))
                .filter_map(|day| Some(policy?.transfer_limit(day)?.0))
                .min(),
            last_idle_day: super::idle::last_idle_day(position),
        };
        let idle = [network.idle_gauges(under_way), network.lasting_gauges()].concat();
        network.gauges.extend(idle);
        let mut wanted = network.needs();
        wanted.extend(network.standing_lanes().into_iter().map(|ends| (ends, None)));
        wanted.retain(|(from, _), _| from.is_none_or(|it| !in_doubt.contains(&it)));
        network.lanes = wanted.into_iter().filter_map(|(ends, by)| network.lane(ends, by)).collect();
        network
    }

    pub(super) fn deepest(&self, gauge: &Gauge) -> Money {
        gauge.room[..self.days].iter().fold(Money::ZERO, |most, &room| most.max(-room))
    }

    /// Cash is wanted just when a gap opens or deepens, unless a limit may force it to come in parts.
    fn needs(&self) -> Wanted {
        let (position, mut wanted) = (self.position, Wanted::new());
        let floors = self
            .gauges
            .iter()
            .filter_map(|it| if let Kind::Floor(accounts) = &it.kind { Some((it, accounts)) } else { None });
        let is_crowded = self.is_any_period_crowded(floors.clone());
        let has_cash = |at: usize| {
            let is_fed =
                position.facility_account() == Some(at) || position.accounts[at].investment.is_some();
            is_fed || self.gauges[at].room[..self.days].iter().any(|it| it.is_positive())
        };
        for (gauge, accounts) in floors {
            let is_limited = is_crowded
                || self
                    .largest
                    .is_some_and(|limit| self.home_value(self.deepest(gauge), gauge, accounts) > limit);
            let room = |day: usize| gauge.room[day];
            let days: BTreeSet<_> = (0..self.days)
                .filter(|&day| room(day).is_negative() && (day == 0 || room(day) < room(day - 1)))
                .collect();
            let is_taker = |at: &usize| {
                position.accounts[*at].investment.is_none() && self.may_receive(End::Account(*at))
            };
            let target = position
                .facility_account()
                .filter(|it| accounts.contains(it))
                .or(accounts.iter().copied().find(is_taker))
                .unwrap_or(accounts[0]);
            for source in (0..position.accounts.len())
                .filter(|it| !accounts.contains(it) && !days.is_empty() && has_cash(*it))
            {
                let by =
                    wanted.entry((Some(source), Some(target))).or_insert((!is_limited).then(BTreeSet::new));
                by.iter_mut().for_each(|by| by.extend(&days));
            }
        }
        wanted
    }

    /// Whether gaps grow within any limit's period by over half of what it has left. Cash may pass through two transfers.
    fn is_any_period_crowded<'g>(&self, floors: impl Iterator<Item = (&'g Gauge, &'g Vec<usize>)>) -> bool {
        let mut growth = vec![Money::ZERO; self.days];
        for (gauge, accounts) in floors {
            let lack = |day: usize| (-gauge.room[day]).max(Money::ZERO);
            for (day, sum) in growth.iter_mut().enumerate() {
                let new = lack(day) - day.checked_sub(1).map_or(Money::ZERO, lack);
                *sum += self.home_value(new.max(Money::ZERO), gauge, accounts);
            }
        }
        let mut periods = self
            .gauges
            .iter()
            .filter_map(|it| if let Kind::Period(days) = it.kind { Some((it, days)) } else { None });
        periods.any(|(gauge, days)| {
            let least = gauge.room[..self.days].iter().copied().min().unwrap_or_default();
            growth
                .windows((days + CLOSED_DAYS).min(self.days))
                .map(|it| it.iter().copied().sum::<Money>())
                .any(|it| it + it > least)
        })
    }

    pub(super) fn home_value(&self, amount: Money, gauge: &Gauge, accounts: &[usize]) -> Money {
        let home = self.position.currency();
        if gauge.currency == home { amount } else { self.position.worth(accounts[0], amount, home) }
    }

    /// The revolver's, and with a policy those that invest cash or spread it over banks, there and back.
    fn standing_lanes(&self) -> Vec<(Option<usize>, Option<usize>)> {
        let (position, mut lanes) = (self.position, Vec::new());
        if let Some(account) = position.facility_account().filter(|_| position.cash.ceiling.is_some()) {
            lanes.extend(
                [(None, Some(account))].into_iter().chain(position.policy.map(|_| (Some(account), None))),
            );
        }
        let crowded = self.gauges.iter().filter(|it| self.deepest(it).is_positive());
        let crowded: Vec<_> = crowded
            .filter_map(|it| if let Kind::Bank(accounts, _) = &it.kind { Some(accounts) } else { None })
            .collect();
        for (from, source) in
            position.accounts.iter().enumerate().filter(|(at, _)| self.may_receive(End::Account(*at)))
        {
            let mut banks = BTreeSet::new();
            for (to, target) in position
                .accounts
                .iter()
                .enumerate()
                .filter(|(at, _)| *at != from && self.may_receive(End::Account(*at)))
            {
                if (&source.entity, source.details.currency) != (&target.entity, target.details.currency) {
                    continue;
                }
                let is_elsewhere = target.details.bank.is_some()
                    && crowded.iter().any(|it| it.contains(&from) && !it.contains(&to));
                if (is_elsewhere && banks.insert(&target.details.bank))
                    || (target.investment.is_some() && source.investment.is_none())
                {
                    lanes.extend([(Some(from), Some(to)), (Some(to), Some(from))]);
                }
            }
        }
        lanes
    }

    fn may_receive(&self, end: End<'a>) -> bool {
        self.position.policy.is_none() || self.position.listed(end).is_some()
    }

    fn lane(
        &self,
        (from, to): (Option<usize>, Option<usize>),
        by: Option<BTreeSet<usize>>,
    ) -> Option<Lane<'a>> {
        let (position, [from, to]) =
            (self.position, [from, to].map(|it| it.map_or(End::Revolver, End::Account)));
        let route = position.route(from, to).filter(|_| self.may_receive(to))?;
        let all =
            route.dates(position).into_iter().map(|(send, arrive)| [send, arrive].map(|it| position.day(it)));
        let mut all: Vec<_> = all.filter(|days| days[1] < self.days).collect();
        // Later cash is for a later plan to invest, once the books show it.
        if to.account().is_some_and(|it| position.is_invested(it)) && self.owed().is_zero() {
            all.truncate(1);
        }
        // The last that is in time, and for a payday the one before. If none is, the first.
        let chosen = by.map(|by| {
            BTreeSet::from_iter(
                by.into_iter()
                    .flat_map(|day| {
                        [
                            day,
                            day.saturating_sub(usize::from(
                                to.account().is_some_and(|it| position.accounts[it].is_payday(day)),
                            )),
                        ]
                    })
                    .map(|day| all.iter().rposition(|it| it[1] <= day).unwrap_or(0)),
            )
        });
        let sample = route.shift(
            position.currency(),
            *all.first()?,
            route.currencies[1].0.round(Decimal::from(1_000_000)),
        );
        let gauges: Vec<_> = (0..self.gauges.len())
            .filter(|&at| self.gauges[at].effects(position, &sample).next().is_some())
            .collect();
        let value = |account: usize, amount| position.worth(account, amount, position.currency()).to_f64();
        let need = to
            .account()
            .map(|account| value(account, self.deepest(&self.gauges[account])))
            .filter(|it| *it > 0.0);
        let spare = from.account().map(|account| {
            value(account, self.gauges[account].room[..self.days].iter().copied().max().unwrap_or_default())
        });
        let likely =
            need.into_iter().chain(spare).filter(|it| *it > 0.0).reduce(f64::min).unwrap_or(f64::MAX);
        let days = all
            .into_iter()
            .enumerate()
            .map(|(at, days)| (days, chosen.as_ref().is_none_or(|it| it.contains(&at))));
        Some(Lane {
            route,
            days: days.collect(),
            gauges,
            likely_value: likely.max(self.smallest.to_f64()).max(1.0),
        })
    }

    pub fn route(&self, it: &Move) -> &Route<'a> {
        &self.lanes[it.lane].route
    }

    pub fn value(&self, it: &Move) -> Money {
        self.route(it).value(it.amount, self.position.currency())
    }

    pub fn shift(&self, it: &Move) -> Shift {
        self.route(it).shift(self.position.currency(), it.days, it.amount)
    }

    /// The least room that a plan may leave. It never opens a gap, or deepens one, to fill another.
    pub fn least_room(&self, gauge: usize, day: usize) -> Option<Money> {
        let (it, facility) = (&self.gauges[gauge], self.position.books().settings.facility.as_ref());
        let kept = facility.filter(|terms| it.kind == Kind::Repayable && !terms.sweep).map_or(
            Money::ZERO,
            |terms| {
                self.position
                    .cash
                    .ceiling
                    .iter()
                    .flat_map(|it| &it[..self.days])
                    .fold(terms.drawn, |least, &it| least.min(it))
            },
        );
        (!matches!(it.kind, Kind::Bank(..))).then(|| it.room[day].min(kept))
    }

    /// What a unit of breach weighs on a day.
    pub fn penalty(&self, gauge: usize, day: usize) -> f64 {
        let accounts = &self.position.accounts;
        match &self.gauges[gauge].kind {
            Kind::Floor(own) if own.len() == 1 => {
                let weight = if accounts[own[0]].is_payday(day) { PAYROLL_GAP } else { GAP };
                weight * accounts[own[0]].rate.to_f64().unwrap_or(1.0)
            }
            Kind::Bank(..) => OVER_SHARE,
            _ => GAP,
        }
    }

    /// Spread + interest − yield, to the last day, as a share of the value, on a year of 360 days.
    pub fn cost_share(&self, lane: usize, [send, arrive]: [usize; 2]) -> Decimal {
        let route = &self.lanes[lane].route;
        let earns = |end: End<'_>| match end {
            End::Account(at) => {
                self.position.accounts[at].investment.map_or(Decimal::ZERO, |it| it.rate.decimal())
            }
            _ => self
                .position
                .books()
                .settings
                .facility
                .as_ref()
                .map_or(Decimal::ZERO, |it| it.interest_rate.decimal()),
        };
        let lent =
            route.interest_rate.filter(|_| route.action == Action::IntercompanyLoan).unwrap_or_default();
        let [since_sent, since_arrived] = [send, arrive].map(|day| Decimal::from(self.days - day));
        route.spread
            + (earns(route.from) * since_sent + (lent - earns(route.to)) * since_arrived) / Decimal::from(360)
    }

    /// The cost as the planner weighs it. Borrowed or exchanged cash weighs at least the best yield, so none is
    /// raised to be invested. A repayment from forecast cash saves nothing, so only a limit brings one about.
    pub fn weight(&self, lane: usize, days: [usize; 2]) -> f64 {
        let route = &self.lanes[lane].route;
        let best = self.position.terms.investments.iter().map(|it| it.rate.to_f64()).fold(0.0, f64::max);
        let paid = match route.action {
            Action::Sweep | Action::RevolverRepay => best,
            _ => route.interest_rate.and_then(|it| it.to_f64()).unwrap_or_default(),
        };
        let carry = (best - paid).max(0.0) * (self.days - days[1]) as f64 / 360.0;
        let is_exchange = route.currencies[0].0 != route.currencies[1].0;
        let preference = preference(route.action) * if is_exchange { 3.0 } else { 1.0 };
        let accounts = &self.position.accounts;
        let is_own = matches!(route.action, Action::Sweep | Action::RevolverRepay);
        let is_invested = route.from.account().is_some_and(|it| accounts[it].investment.is_some());
        let is_late = (0..accounts.len())
            .any(|at| accounts[at].is_payday(days[1]) && (is_invested || route.to.account() == Some(at)));
        // Borrowed cash weighs as much again, so that none is raised only to be early.
        let last_minute = if best > 0.0 { LAST_MINUTE + best * self.days as f64 / 360.0 } else { 0.0 };
        let haste = last_minute * f64::from(u8::from(is_late) + u8::from(!is_own));
        let is_forecast = route.action == Action::RevolverRepay && days[0] > self.last_idle_day;
        let cost = self.cost_share(lane, days).to_f64().filter(|_| !is_forecast);
        cost.unwrap_or_default() + carry + preference + haste
    }
}
