//! Cash over the 13 weeks. Every yes and no is given here.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Category, Date, Line, Money, Side, words};
use wco_report::{DayBalance, Direction, ScenarioOutcome};

use super::{Found, LISTED, Stance, View, lacking};
use crate::Declined;

/// A payday that falls on a closed day is this much sooner at most.
const PAYDAY_SHIFT: i32 = 4;
const CAUSE_DAYS: i32 = 30;

fn day(date: Date) -> String {
    words::day_and_month(date)
}

impl View<'_> {
    fn closes(&self, [from, to]: [Date; 2]) -> impl Iterator<Item = DayBalance> + Clone {
        let as_of = self.books.as_of;
        let all = self
            .forecast
            .daily_cash
            .iter()
            .zip(1..)
            .map(move |(&cash, day)| DayBalance { date: as_of + day, cash });
        all.filter(move |it| (from..=to).contains(&it.date))
    }

    fn low(&self, days: [Date; 2]) -> Result<DayBalance, Declined> {
        self.closes(days).min_by_key(|it| it.cash).ok_or_else(|| lacking("bank balances"))
    }

    fn against_minimum(&self, cash: Money) -> String {
        let room = cash - self.forecast.minimum_cash;
        match self.forecast.minimum_cash.is_zero() {
            true => String::new(),
            false => format!(
                ", {} {} the minimum",
                self.money(room.abs()),
                if room.is_negative() { "under" } else { "above" }
            ),
        }
    }

    fn at_lowest(&self, low: DayBalance) -> String {
        format!("lowest on {}, at {}{}", day(low.date), self.money(low.cash), self.against_minimum(low.cash))
    }

    /// What may be drawn in the tightest week.
    fn credit(&self) -> Money {
        let drawn = self.facility.map_or(Money::ZERO, |it| it.drawn);
        let weeks = self.liquidity.iter().filter(|it| it.terms.is_some()).flat_map(|it| &it.weeks);
        weeks.map(|it| it.availability + it.drawn - drawn).min().unwrap_or_default().max(Money::ZERO)
    }

    /// Good news is not given while the forecast may flatter.
    pub(super) fn judged(&self, is_good: bool, mut found: Found) -> Found {
        let caveat = self.forecast.caveat(self.books.currency()).filter(|_| self.forecast.may_flatter());
        let caveat =
            caveat.or(self.report.filter(|it| it.incomplete).map(|_| "This run is incomplete.".to_owned()));
        found.stance = match &caveat {
            _ if !is_good => Stance::Trouble,
            Some(_) => Stance::Unsure,
            None => Stance::AllClear,
        };
        if found.stance == Stance::Unsure {
            (found.verdict, found.sentences) = ("That cannot be said.".to_owned(), Vec::new());
        }
        found.sentences.extend(caveat);
        found
    }

    fn with_caveat(&self, found: Found) -> Found {
        Found { stance: Stance::Figures, ..self.judged(false, found) }
    }

    /// What else bears on a shortfall or on a margin.
    fn context(&self, days: [Date; 2], low: DayBalance) -> Vec<String> {
        let minimum = self.forecast.minimum_cash;
        let first = |floor| self.closes(days).find(|it| it.cash < floor).map(|it| day(it.date));
        let is_short = low.cash < minimum;
        let later = self.forecast.lowest.filter(|it| it.date > days[1] && it.cash < minimum);
        let planned =
            self.report.and_then(|it| it.roadmap.lowest.filter(|_| is_short && !it.roadmap.steps.is_empty()));
        let chance = self.forecast.chance().filter(|&it| !is_short && later.is_none() && it >= 0.1);
        [
            first(minimum)
                .filter(|_| minimum.is_positive())
                .map(|on| format!("It first falls under the minimum on {on}.")),
            first(Money::ZERO).map(|on| format!("It first falls under zero on {on}.")),
            (is_short && self.credit().is_positive()).then(|| {
                format!("The revolver has {} to draw, which is not counted.", self.money(self.credit()))
            }),
            planned.map(|it| format!("With every step of the plan, it is {}.", self.at_lowest(it))),
            later.map(|it| format!("Later it falls to {}, on {}.", self.money(it.cash), day(it.date))),
            chance.map(|it| format!("The chance of a day under the minimum is {}.", words::chance(it))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn about_low(&self, verdict: String, days: [Date; 2], low: DayBalance) -> Found {
        Found::saying(verdict, self.context(days, low)).fact("Lowest cash", "forecast.lowest_cash").link(
            "The forecast",
            "/forecast",
            &[],
        )
    }

    pub(super) fn enough(&self, days: [Date; 2]) -> Result<Found, Declined> {
        let low = self.low(days)?;
        let is_enough = low.cash >= self.forecast.minimum_cash;
        let verdict = format!("{}. Cash is {}.", if is_enough { "Yes" } else { "No" }, self.at_lowest(low));
        Ok(self.judged(is_enough, self.about_low(verdict, days, low)))
    }

    /// A yes would be read as good news, so it says the thing itself.
    pub(super) fn shortfall(&self, days: [Date; 2]) -> Result<Found, Declined> {
        let low = self.low(days)?;
        let first = |floor| self.closes(days).find(|it| it.cash < floor).map(|it| day(it.date));
        let is_covered = !(low.cash + self.credit()).is_negative();
        let lead = match (first(Money::ZERO).filter(|_| !is_covered), first(self.forecast.minimum_cash)) {
            (Some(on), _) => format!("Cash runs out on {on}"),
            (None, Some(on)) => format!("Cash falls under the minimum on {on}"),
            (None, None) => format!("No. Cash does not fall short by {}", day(days[1])),
        };
        let found = self.about_low(format!("{lead}. It is {}.", self.at_lowest(low)), days, low);
        Ok(self.judged(low.cash >= self.forecast.minimum_cash, found))
    }

    pub(super) fn cash(&self, date: Option<Date>) -> Result<Found, Declined> {
        let Some(date) = date.filter(|&it| it != self.books.as_of) else {
            let cash = self.forecast.opening_cash.ok_or_else(|| lacking("bank balances"))?;
            let verdict = format!("Cash is {} on {}.", self.money(cash), words::date(self.books.as_of));
            let low =
                self.forecast.lowest.map(|low| format!("Over the 13 weeks it is {}.", self.at_lowest(low)));
            return Ok(self.with_caveat(Found::saying(verdict, low).fact("Cash", "forecast.opening_cash")));
        };
        let cash = self.low(self.days(Some(date), Some(date))?)?.cash;
        let verdict = format!(
            "Cash is forecast at {} on {}{}.",
            self.money(cash),
            words::date(date),
            self.against_minimum(cash)
        );
        Ok(self.with_caveat(
            Found::saying(verdict, []).rows("The flows up to then", [self.books.as_of + 1, date]),
        ))
    }

    pub(super) fn lowest(&self, days: [Date; 2]) -> Result<Found, Declined> {
        let low = self.low(days)?;
        Ok(self.with_caveat(self.about_low(format!("Cash is {}.", self.at_lowest(low)), days, low)))
    }

    /// By name, the largest first, and not signed.
    fn largest(&self, is_in: bool, [from, to]: [Date; 2]) -> Vec<(String, Money)> {
        let mut totals = BTreeMap::<&str, (Money, Option<Date>)>::new();
        for record in self.flows {
            let name = match record.line {
                Line::FutureSales => "sales not yet invoiced",
                Line::FuturePurchases => "purchases not yet billed",
                _ => &record.name,
            };
            for &(date, amount) in record
                .flows
                .iter()
                .filter(|(date, amount)| (from..=to).contains(date) && amount.is_positive() == is_in)
            {
                let (total, only_day) = totals.entry(name).or_insert((Money::ZERO, Some(date)));
                (*total, *only_day) = (*total + amount.abs(), only_day.filter(|&it| it == date));
            }
        }
        let mut all: Vec<_> = totals.into_iter().collect();
        all.sort_by_key(|(_, (total, _))| -*total);
        let named = |(name, (total, on)): (&str, (Money, Option<Date>))| {
            let on = on.map(|it| format!(" on {}", day(it))).unwrap_or_default();
            (format!("{name} ({}{on})", self.money(total)), total)
        };
        all.into_iter().map(named).collect()
    }

    fn named(all: &[(String, Money)], most: usize) -> String {
        words::list(&all.iter().take(most).map(|it| it.0.clone()).collect::<Vec<_>>())
    }

    /// From the highest close in the month before it.
    pub(super) fn why_lowest(&self, days: [Date; 2]) -> Result<Found, Declined> {
        let low = self.low(days)?;
        let opening = self.forecast.opening_cash.map(|cash| DayBalance { date: self.books.as_of, cash });
        let before = opening.into_iter().chain(self.closes([self.books.as_of, low.date - 1]));
        let peak =
            before.filter(|it| low.date - it.date <= CAUSE_DAYS).max_by_key(|it| it.cash).unwrap_or(low);
        let fall = [peak.date + 1, low.date];
        let [paid, received] = [false, true].map(|is_in| self.largest(is_in, fall));
        let [out, into] = [&paid, &received].map(|all| self.money(all.iter().map(|it| it.1).sum()));
        let causes = match paid.is_empty() {
            true => "Nothing is paid before then.".to_owned(),
            false => format!("The largest payments before then are {}.", View::named(&paid, 3)),
        };
        let flows = format!(
            "It is {} on {}. From then, {out} goes out and {into} comes in.",
            self.money(peak.cash),
            day(peak.date)
        );
        let found = Found::saying(format!("Cash is {}. {causes}", self.at_lowest(low)), [flows]);
        Ok(self.with_caveat(found.rows("Those flows", fall)))
    }

    /// Against the lowest cash from that day to the forecast's end.
    pub(super) fn afford(&self, amount: Decimal, days: [Date; 2]) -> Result<Found, Declined> {
        if amount <= Decimal::ZERO || amount > Money::LIMIT.into() {
            return Err(lacking("answer for that amount"));
        }
        let (amount, before) = (self.books.currency().round(amount), self.low(days)?);
        let low = DayBalance { cash: before.cash - amount, ..before };
        let lack = self.forecast.minimum_cash - low.cash;
        let is_on_credit = lack.is_positive() && lack <= self.credit();
        let lead = if !lack.is_positive() {
            "Yes"
        } else if is_on_credit {
            "Only on credit"
        } else {
            "No"
        };
        let room = before.cash - self.forecast.minimum_cash;
        let sentences = [
            is_on_credit
                .then(|| format!("It takes {} from the revolver to keep the minimum.", self.money(lack))),
            (lack.is_positive() && room.is_positive())
                .then(|| format!("Without credit, {} could be paid.", self.money(room))),
            room.is_negative().then(|| format!("Even without it, cash is {}.", self.at_lowest(before))),
        ];
        let verdict = format!("{lead}. After {}, cash is {}.", self.money(amount), self.at_lowest(low));
        let found =
            Found::saying(verdict, sentences.into_iter().flatten()).link("The forecast", "/forecast", &[]);
        Ok(self.judged(lead != "No", found))
    }

    pub(super) fn can_pay(
        &self,
        name: &str,
        date: Option<Date>,
        until: Option<Date>,
    ) -> Result<Found, Declined> {
        let [from, to] = self.days(date, until.or(date))?;
        let all = self.payments_of(name);
        let mut due: Vec<_> =
            all.range(if until.is_some() { from } else { from - PAYDAY_SHIFT }..=to).collect();
        due.retain(|(_, amount)| amount.is_negative());
        let asked = match (date, until) {
            (_, Some(_)) => due.as_slice(),
            (Some(_), None) => &due[due.len().saturating_sub(1)..],
            // A small payment of that category, such as a pension, must not answer for the wages after it.
            (None, None) => {
                let largest = due.iter().map(|it| *it.1).min().unwrap_or_default();
                &due[..due.iter().position(|it| *it.1 + *it.1 <= largest).map_or(0, |at| at + 1)]
            }
        };
        let with_close = |&(&on, &amount): &(&Date, &Money)| Ok((self.low([on, on])?.cash, on, amount));
        let closes = asked.iter().map(with_close).collect::<Result<Vec<_>, Declined>>()?;
        let (cash, on, amount) = closes.into_iter().min().ok_or_else(|| self.none_scheduled(name, from))?;
        // Payroll is not a choice, so its question is only whether the money is there on the day.
        let leaves_short = Category::of(Some(name)) != Category::Payroll
            && self.low([on, self.last_day()])?.cash < self.forecast.minimum_cash;
        let lead = if !cash.is_negative() && leaves_short {
            "On the day it can be paid, but cash then falls under the minimum"
        } else if !cash.is_negative() {
            "Yes"
        } else if -cash <= self.credit() {
            "Only on credit"
        } else {
            "No"
        };
        let verdict = format!(
            "{lead}. After {name} of {} on {}, cash is {}{}.",
            self.money(-amount),
            day(on),
            self.money(cash),
            self.against_minimum(cash)
        );
        let is_short = |&(&later, amount): &(&Date, &Money)| {
            later > on
                && amount.is_negative()
                && self.low([later, later]).is_ok_and(|it| it.cash.is_negative())
        };
        let later = all
            .iter()
            .find(is_short)
            .filter(|_| lead != "No")
            .map(|(&later, _)| format!("But cash is under zero after that of {}.", day(later)));
        // A question that names no day must not get a plain yes while a later one fails.
        let verdict = match &later {
            Some(later) if date.is_none() => {
                format!("The next one only. {} {later}", verdict.split_once(". ").map_or("", |it| it.1))
            }
            _ => verdict,
        };
        let is_good = lead != "No" && !leaves_short && (date.is_some() || later.is_none());
        Ok(self.judged(
            is_good,
            Found::saying(verdict, later.filter(|_| date.is_some())).rows("That day's flows", [on, on]),
        ))
    }

    pub(super) fn moved(&self, direction: Direction, days: [Date; 2]) -> Found {
        let [received, paid] = [true, false].map(|is_in| self.largest(is_in, days));
        let [into, out] = [&received, &paid].map(|all| all.iter().map(|it| it.1).sum::<Money>());
        let (verdict, largest) = match direction {
            Direction::In => (format!("{} comes in", self.money(into)), &received),
            Direction::Out => (format!("{} goes out", self.money(out)), &paid),
            Direction::Net => (
                format!(
                    "The net cash flow is {}, with {} in and {} out",
                    self.money(into - out),
                    self.money(into),
                    self.money(out)
                ),
                &Vec::new(),
            ),
        };
        let named =
            (!largest.is_empty()).then(|| format!("The largest are {}.", View::named(largest, LISTED)));
        let trade = match direction {
            Direction::In => self.trade_in(into, Side::Receivable, days),
            Direction::Out => self.trade_in(out, Side::Payable, days),
            Direction::Net => String::new(),
        };
        self.with_caveat(
            Found::saying(format!("{verdict} by {}{trade}.", day(days[1])), named).rows("Those flows", days),
        )
    }

    /// The question may be about customers or suppliers alone, so their part is given unless it is the `whole`.
    fn trade_in(&self, whole: Money, side: Side, [from, to]: [Date; 2]) -> String {
        let own = self.flows.iter().filter(|it| [Line::open(side), Line::future(side)].contains(&it.line));
        let within = own.flat_map(|it| &it.flows).filter(|it| (from..=to).contains(&it.0));
        let part: Money = within.map(|it| side.cash(it.1).max(Money::ZERO)).sum();
        let who = if side == Side::Receivable { "from customers" } else { "to suppliers" };
        if part == whole { String::new() } else { format!(", of which {} is {who}", self.money(part)) }
    }
}

pub fn what_if(view: &View<'_>, outcome: &ScenarioOutcome) -> Result<Found, Declined> {
    let (low, base) = outcome.lowest.zip(view.forecast.lowest).ok_or_else(|| lacking("bank balances"))?;
    let verdict = format!("Cash would be {}.", view.at_lowest(low));
    let sentences = outcome
        .changes
        .iter()
        .map(|it| format!("{}.", it.trim_end_matches('.')))
        .chain([format!("Without that, it is {}.", view.at_lowest(base))]);
    let breach =
        outcome.first_breach.map(|on| format!("It would first be under the minimum on {}.", day(on)));
    Ok(view.with_caveat(Found::saying(verdict, sentences.chain(breach)).link("Scenarios", "/scenarios", &[])))
}
