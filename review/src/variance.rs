//! Puts the ledgers', the schedule's and the bank's entries together as one variance.

use std::cmp::Reverse;

use enum_map::EnumMap;
use rust_decimal::prelude::ToPrimitive;
use wco_forecast::{BankLine, Kind};
use wco_ledger::{Account, BankRule, Books, Date, Line, Money, Side, words};
use wco_report::{
    ExpectedFlows, LineVariance, RunId, Split, ToleranceTest, Variance, VarianceItem, VarianceLine,
    WeekVariance,
};

use crate::settlements::Settlements;
use crate::{bank, ledgers, revalued, scheduled};

/// A forecast, and the books from its date to now.
pub struct Period<'a> {
    pub baseline: RunId,
    pub submitted: bool,
    pub flows: &'a [ExpectedFlows],
    /// The forecast's own books first and the latest last, so at least two.
    pub(crate) series: Vec<&'a Books>,
}

impl<'a> Period<'a> {
    /// `between` is the oldest first.
    pub fn new(
        (baseline, submitted): (RunId, bool),
        flows: &'a [ExpectedFlows],
        then: &'a Books,
        between: &[&'a Books],
        now: &'a Books,
    ) -> Period<'a> {
        let between = between.iter().copied().filter(|it| then.as_of < it.as_of && it.as_of < now.as_of);
        Period {
            baseline,
            submitted,
            flows,
            series: [then].into_iter().chain(between).chain([now]).collect(),
        }
    }

    pub(crate) fn then(&self) -> &'a Books {
        self.series[0]
    }

    pub(crate) fn now(&self) -> &'a Books {
        self.series[self.series.len() - 1]
    }

    pub(crate) fn holds(&self, day: Date) -> bool {
        self.then().as_of < day && day <= self.now().as_of
    }

    /// On the facility, less repayments.
    pub(crate) fn drawn(&self) -> Money {
        let [then, now] =
            [self.then(), self.now()].map(|it| it.settings.facility.as_ref().map(|it| it.drawn));
        now.zip(then).map_or(Money::ZERO, |(now, then)| now - then)
    }

    pub(crate) fn within(&self, expected: &ExpectedFlows) -> Flows {
        expected.flows.iter().copied().filter(|it| self.holds(it.0)).collect()
    }
}

pub(crate) type Flows = Vec<(Date, Money)>;

#[derive(Clone)]
pub(crate) struct Entry {
    pub line: VarianceLine,
    /// Whether it counts as receipts or as payments. None for financing and the like.
    pub side: Option<Side>,
    pub name: String,
    pub document: String,
    pub forecast: Flows,
    pub actual: Flows,
    pub permanent: Money,
    pub note: String,
}

impl Entry {
    pub fn new(line: VarianceLine, side: Option<Side>, name: &str) -> Entry {
        let (document, note, forecast, actual) = Default::default();
        Entry { line, side, name: name.to_owned(), document, forecast, actual, permanent: Money::ZERO, note }
    }

    pub fn side_of(amount: Money) -> Side {
        if amount.is_positive() { Side::Receivable } else { Side::Payable }
    }

    fn split(&self) -> Split {
        let [forecast, actual] =
            [&self.forecast, &self.actual].map(|flows| flows.iter().map(|it| it.1).sum());
        Split::new(forecast, actual, self.permanent)
    }

    /// Cash that nobody forecast.
    fn unforeseen(self, date: Date, amount: Money) -> Entry {
        Entry { actual: vec![(date, amount)], permanent: amount, ..self }
    }
}

pub fn variance(period: &Period<'_>, rules: &[BankRule]) -> Variance {
    let (then, now) = (period.then(), period.now());
    let mut settled = Side::BOTH.map(|side| Settlements::of(&period.series, side));
    let lines = bank::lines(period, rules, &settled);
    let covered = bank::covered(period, &lines);
    let is_whole =
        !covered.is_empty() && covered.len() == now.accounts.iter().filter(|it| !it.restricted).count();
    let sorted = |kind| -> Flows {
        lines.iter().filter(|it| it.kind == kind).map(|it| (it.date, it.amount)).collect()
    };
    let mut entries = scheduled::entries(period, &lines, |name| {
        is_whole || covered.iter().any(|it| Some(it.name.as_str()) == name)
    });
    for (side, settled) in Side::BOTH.into_iter().zip(&mut settled) {
        let mut own = settled
            .as_mut()
            .map_or_else(|| unknown(period, side), |it| ledgers::open_documents(period, side, it));
        let from_bank = if settled.is_none() { sorted(Kind::Trade(side)) } else { Vec::new() };
        own.extend(ledgers::new_business(period, side, settled.as_ref(), from_bank));
        if is_whole && settled.is_some() {
            let posted = own.iter().flat_map(|it| &it.actual).map(|&(date, amount)| (date, -amount));
            let actual = sorted(Kind::Trade(side)).into_iter().chain(posted).collect();
            let note = "not yet posted or cleared, or among the unclassified lines".to_owned();
            let name = match side {
                Side::Receivable => "From customers",
                Side::Payable => "To suppliers",
            };
            own.push(Entry { actual, note, ..Entry::new(VarianceLine::BankLessLedgers, Some(side), name) });
        }
        entries.extend(own);
    }
    entries.push(facility(period, sorted(Kind::Financing)));
    let unsorted = lines.iter().filter(|it| matches!(it.kind, Kind::Other | Kind::OneOff | Kind::Routine));
    entries.extend(unsorted.map(|line| unclassified(line, now)));
    entries.extend(remainder(period, &entries, is_whole));
    entries.retain(|it| it.split() != Split::default());
    let inferred =
        settled.iter().flatten().flat_map(|it| it.documents.values()).filter(|it| it.is_inferred).count();
    Variance {
        baseline: period.baseline,
        submitted: period.submitted,
        from: then.as_of,
        to: now.as_of,
        weeks: weeks(period, &entries),
        opening_cash: then.opening_cash(),
        closing_cash: now.opening_cash(),
        tolerance: Side::BOTH.map(|side| tolerance(now, side, &entries)).into(),
        transfers: sorted(Kind::Transfer).into_iter().map(|it| it.1.max(Money::ZERO)).sum(),
        notes: notes(period, &covered, inferred).into_iter().chain(unseen(&entries)).collect(),
        lines: VarianceLine::ALL.map(|line| by_line(line, &entries)).into(),
    }
}

/// The forecast for a ledger that the later books lack.
fn unknown(period: &Period<'_>, side: Side) -> Vec<Entry> {
    let forecast = period
        .flows
        .iter()
        .filter(|it| it.line == Line::open(side))
        .flat_map(|it| period.within(it))
        .collect();
    let note = format!("these books have no {}", side.table().name());
    vec![Entry { forecast, note, ..Entry::new(VarianceLine::of(Line::open(side)), Some(side), "Not known") }]
}

fn facility(period: &Period<'_>, from_bank: Flows) -> Entry {
    let (actual, note) = match from_bank.is_empty() {
        true => (vec![(period.now().as_of, period.drawn())], "by what the settings give as drawn"),
        false => (from_bank, "by the bank's lines"),
    };
    Entry {
        actual,
        note: note.to_owned(),
        ..Entry::new(VarianceLine::Facility, None, "Draws less repayments")
    }
}

fn unclassified(line: &BankLine, books: &Books) -> Entry {
    let entry = Entry::new(VarianceLine::Unclassified, Some(Entry::side_of(line.amount)), &line.text);
    let document = format!("{}, {}", books.accounts[line.account].name, words::day_and_month(line.date));
    let note = if line.kind == Kind::OneOff { "a one-off" } else { "no rule sorts it" };
    Entry { document, note: note.to_owned(), ..entry }.unforeseen(line.date, line.amount)
}

/// What it takes for the actuals to add up to the change in cash.
fn remainder(period: &Period<'_>, entries: &[Entry], is_whole: bool) -> Vec<Entry> {
    let (then, now) = (period.then(), period.now());
    let Some(change) = now.opening_cash().zip(then.opening_cash()).map(|(now, then)| now - then) else {
        return Vec::new();
    };
    let free = then.accounts.iter().filter(|it| !it.restricted);
    let exchange: Money = free.map(|it| revalued(it.balance, it.currency, then, now) - it.balance).sum();
    let rest = change - exchange - entries.iter().map(|it| it.split().actual).sum();
    let (side, note) = match is_whole {
        true => (None, "exchange differences, or transfers with only one side here"),
        false => (Some(Entry::side_of(rest)), "supply a statement of each account for these days"),
    };
    let other = Entry {
        note: note.to_owned(),
        ..Entry::new(VarianceLine::Unclassified, side, "Other change in cash")
    };
    let on_balances = Entry::new(VarianceLine::Unclassified, None, "Exchange rates on balances");
    vec![other.unforeseen(now.as_of, rest), on_balances.unforeseen(now.as_of, exchange)]
}

fn by_line(line: VarianceLine, entries: &[Entry]) -> LineVariance {
    let item = |it: &Entry| VarianceItem {
        name: it.name.clone(),
        document: it.document.clone(),
        split: it.split(),
        note: it.note.clone(),
    };
    let mut items: Vec<_> = entries.iter().filter(|it| it.line == line).map(item).collect();
    items.sort_by_key(|it| Reverse(it.split.variance().abs()));
    if items.len() > LineVariance::LISTED {
        let rest = items.split_off(LineVariance::LISTED);
        let (name, split) = (words::count(rest.len(), "smaller item"), rest.iter().map(|it| it.split).sum());
        items.push(VarianceItem { name, document: String::new(), split, note: String::new() });
    }
    LineVariance { line, split: items.iter().map(|it| it.split).sum(), items }
}

fn weeks(period: &Period<'_>, entries: &[Entry]) -> Vec<WeekVariance> {
    let (from, to) = (period.then().as_of, period.now().as_of);
    let week = |start: Date| {
        let end = (start + 6).min(to);
        let within = |flows: &Flows| -> Money {
            flows.iter().filter(|it| (start..=end).contains(&it.0.clamp(from + 1, to))).map(|it| it.1).sum()
        };
        let mut forecast = EnumMap::<VarianceLine, Money>::default();
        let mut actual = forecast;
        for entry in entries {
            forecast[entry.line] += within(&entry.forecast);
            actual[entry.line] += within(&entry.actual);
        }
        WeekVariance {
            end,
            forecast: forecast.into_values().collect(),
            actual: actual.into_values().collect(),
        }
    };
    (from + 1).through(to).step_by(7).map(week).collect()
}

/// Only a miss that leaves less cash can fail.
fn tolerance(books: &Books, side: Side, entries: &[Entry]) -> ToleranceTest {
    let total: Split = entries.iter().filter(|it| it.side == Some(side)).map(Entry::split).sum();
    let allowed = match side {
        Side::Receivable => books.settings.tolerance.receipts,
        Side::Payable => books.settings.tolerance.payments,
    };
    ToleranceTest {
        side,
        forecast: total.forecast,
        actual: total.actual,
        miss: total.variance().share_of(total.forecast.abs()).and_then(|it| it.round_dp(4).to_f64()),
        allowed: allowed.to_f64(),
        passes: -total.variance().decimal() <= total.forecast.abs() * allowed,
    }
}

/// Only a typed one-off is moved forward by itself. A regular payment that was made under another text would count twice.
fn unseen(entries: &[Entry]) -> Option<String> {
    let names: Vec<_> =
        entries.iter().filter(|it| it.note == scheduled::UNSEEN).map(|it| it.name.clone()).collect();
    let advice =
        "If that is still to come and the new forecast lacks it, add it as a manual line of the same name.";
    (!names.is_empty()).then(|| format!("No bank line shows {}. {advice}", words::list(&names)))
}

fn notes(period: &Period<'_>, covered: &[&Account], inferred: usize) -> Vec<String> {
    let open = period
        .now()
        .accounts
        .iter()
        .filter(|it| !it.restricted && !covered.iter().any(|one| std::ptr::eq(*one, *it)));
    let open: Vec<_> = open.map(|it| it.name.clone()).collect();
    let (is_whole, uncovered) = (
        open.is_empty() && !covered.is_empty(),
        format!(
            "No statement shows all that moved on {}. Actuals come from the ledgers, a scheduled item with no bank line is taken as paid, and the rest of the change in cash is unclassified.",
            words::list(&open)
        ),
    );
    let has_cash = period.then().opening_cash().and(period.now().opening_cash()).is_some();
    let source = match is_whole {
        true => "Actuals come from the ledgers and the bank's statements, which cover every account.",
        false if has_cash => &uncovered,
        false => {
            "Without balances at both dates, actuals come from the ledgers, scheduled items are taken as paid, and nothing ties them to cash."
        }
    };
    let inferred = (inferred > 0).then(|| {
        format!(
            "On {}, cash is inferred from a fall in the open amount, which a credit would also cause.",
            words::count(inferred, "document")
        )
    });
    [source.to_owned()].into_iter().chain(inferred).collect()
}
