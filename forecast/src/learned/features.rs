//! What a model may know of a claim in a week: one cell in each of a set of lookup tables.

use std::ops::Range;
use std::sync::Arc;

use wco_ledger::{Books, Calendar, Date, Side};

use super::parties::{Covariates, Parties};
use super::record::{Observation, Record};

pub(super) const WEEKS_OF_HISTORY: i32 = 104;
/// Enough for an invoice of week 13 on a year's terms, paid 13 weeks late.
pub(super) const WEEKS_AHEAD: usize = 80;

/// Weeks counted from the books' date, so that week 0 is the forecast's first and history is below it.
#[derive(Clone, Debug)]
pub(crate) struct Weeks {
    as_of: Date,
    calendar: Calendar,
    /// The weekdays of the payment runs, counted from Monday. Empty if any business day will do.
    runs: Vec<i8>,
    /// From the first week of history to the last that is forecast.
    facts: Vec<WeekFacts>,
}

#[derive(Clone, Copy, Debug, Default)]
struct WeekFacts {
    /// Of its last day, counted from 0.
    day_of_month: i32,
    business_days: u32,
}

impl Weeks {
    pub fn around(books: &Books, side: Side) -> Weeks {
        let calendar = books.settings.calendar.clone();
        let facts = (-WEEKS_OF_HISTORY..WEEKS_AHEAD as i32).map(|week| {
            let end = books.as_of + 7 * (week + 1);
            let open = (end - 6).through(end).filter(|&day| calendar.is_open(day));
            WeekFacts { day_of_month: end.day() - 1, business_days: open.count() as u32 }
        });
        let runs = books.settings.payment_runs.iter().filter(|_| side == Side::Payable);
        Weeks {
            as_of: books.as_of,
            runs: runs.map(|&run| run as i8).collect(),
            facts: facts.collect(),
            calendar,
        }
    }

    fn facts(&self, week: i32) -> WeekFacts {
        let found = usize::try_from(week + WEEKS_OF_HISTORY).ok().and_then(|at| self.facts.get(at));
        found.copied().unwrap_or_default()
    }

    pub fn of(&self, date: Date) -> i32 {
        (date - self.as_of - 1).div_euclid(7)
    }

    /// The last day before it.
    pub fn eve(&self, week: i32) -> Date {
        self.as_of + 7 * week
    }

    pub(super) fn business_day(&self, date: Date) -> Date {
        self.calendar.on_or_after(date)
    }

    /// The first business day from `date` on, or the first payment run if there are any.
    pub(super) fn payment_day(&self, date: Date) -> Date {
        // A run of the week before may have been put off by a holiday.
        let runs = (date - 7)
            .through(date + 7)
            .filter(|day| self.runs.contains(&day.weekday().to_monday_zero_offset()));
        runs.map(|day| self.business_day(day))
            .find(|&run| run >= date)
            .unwrap_or_else(|| self.business_day(date))
    }

    /// The finished weeks in which an observation could have been paid.
    pub(super) fn watched(&self, seen: &Observation, first_day: Date) -> Range<i32> {
        let first = self.of(seen.watched_from.max(first_day)).max(-WEEKS_OF_HISTORY);
        first..seen.ended.map_or(0, |ended| self.of(ended) + 1).min(0)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shrinkage {
    /// Few cells, each with much evidence.
    Light,
    /// Detail that only much evidence should move.
    Heavy,
    /// Recent lateness, which on a noisy ledger is only luck.
    Drift,
    /// A week's own trait, such as a holiday. All its rows share one week's luck, so they prove far less than
    /// their number suggests.
    Shared,
    /// A party's departure from the pool, held back as much as the model's tuning says.
    Party,
}

const SIZE_BANDS: u32 = 16;
const TERMS_BANDS: u32 = 6;
const TIMES_OF_MONTH: u32 = 4;

/// Each table's cells, for a party's table those of one party, in the order in which [`cells`] fills them.
pub(super) const TABLES: [(u32, Shrinkage); 15] = [
    (1, Shrinkage::Light),
    (38, Shrinkage::Drift),
    (27, Shrinkage::Light),
    (41, Shrinkage::Light),
    (121, Shrinkage::Heavy),
    (151, Shrinkage::Heavy),
    (3 * SIZE_BANDS, Shrinkage::Heavy),
    (6, Shrinkage::Shared),
    (1, Shrinkage::Party),
    (TERMS_BANDS, Shrinkage::Party),
    (14, Shrinkage::Party),
    (7, Shrinkage::Party),
    (TERMS_BANDS * TIMES_OF_MONTH, Shrinkage::Party),
    (TERMS_BANDS * TIMES_OF_MONTH, Shrinkage::Party),
    (TERMS_BANDS * TIMES_OF_MONTH, Shrinkage::Party),
];

/// A place in one lookup table.
#[derive(Clone, Copy)]
pub(super) struct Cell(u32);

impl Cell {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) type Cells = [Cell; TABLES.len()];

pub(super) fn cells(known: &Covariates, weeks: &Weeks, week: i32) -> Cells {
    let Covariates { ref claim, slot: party, days_late: usual } = *known;
    let WeekFacts { day_of_month, business_days } = weeks.facts(week);
    let end = weeks.eve(week + 1);
    let age = end - claim.issued;
    let late = end - claim.due;
    let within = |value: i32, low: i32, high: i32| (value.clamp(low, high) - low).cast_unsigned();
    let band = |value: i32, limits: &[i32]| limits.iter().filter(|&&limit| value > limit).count() as u32;
    let size = ((claim.amount as u64).max(1).ilog2() / 2).min(SIZE_BANDS - 1);
    let terms = party * TERMS_BANDS + band(claim.terms(), &[7, 20, 37, 52, 75]);
    // The month in quarters, three times over and three days apart, so that no payment run
    // falls on every set's edge.
    let time_of_month =
        |offset: i32| terms * TIMES_OF_MONTH + ((day_of_month + offset) % 31 / 8).cast_unsigned();
    [
        0,
        usual.map_or(0, |usual| 1 + within((late - usual).div_euclid(2), -10, 26)),
        within(age / 7, 0, 26),
        within(late.div_euclid(7), -14, 26),
        within(age, 0, 120),
        within(late, -60, 90),
        // Size is crossed with age, since approval delays a large document mostly in its first weeks.
        size + SIZE_BANDS * band(age, &[13, 34]),
        business_days,
        party,
        terms,
        party * 14 + within(age / 7, 0, 13),
        party * 7 + band(late, &[-8, -1, 6, 13, 27, 55]),
        time_of_month(0),
        time_of_month(3),
        time_of_month(6),
    ]
    .map(Cell)
}

/// One row for each observation and week that it was open, by column.
pub(super) struct Rows {
    pub parties: Arc<Parties>,
    pub week: Vec<i32>,
    /// 1 if it was paid that week.
    pub paid: Vec<f32>,
    /// The root of the amount, scaled to a mean of one: large invoices count for more, but no single one dominates.
    pub weight: Vec<f32>,
    pub cells: [Vec<Cell>; TABLES.len()],
}

impl Rows {
    /// For a single fit, which is faster when each party's cells are visited together.
    pub fn by_party(record: &Record, weeks: &Weeks) -> Rows {
        Rows::of(record, weeks, &Rows::pairs(record, weeks))
    }

    /// For a replay, which fits the rows up to each origin in turn.
    pub fn by_week(record: &Record, weeks: &Weeks) -> Rows {
        let mut pairs = Rows::pairs(record, weeks);
        pairs.sort_by_key(|&(_, week)| week);
        Rows::of(record, weeks, &pairs)
    }

    fn pairs<'a>(record: &'a Record, weeks: &Weeks) -> Vec<(&'a Observation, i32)> {
        let watched = |seen| weeks.watched(seen, record.first_day).map(move |week| (seen, week));
        record.observations.iter().flat_map(watched).collect()
    }

    fn of(record: &Record, weeks: &Weeks, pairs: &[(&Observation, i32)]) -> Rows {
        let mean_root = pairs.iter().map(|(seen, _)| seen.amount.sqrt()).sum::<f64>() / pairs.len() as f64;
        let is_paid =
            |&(seen, week): &(&Observation, i32)| seen.paid_on().is_some_and(|day| weeks.of(day) == week);
        let parties = Arc::new(Parties::of(record, weeks));
        let mut columns = TABLES.map(|_| Vec::with_capacity(pairs.len()));
        for &(seen, week) in pairs {
            columns
                .iter_mut()
                .zip(cells(&parties.known(&seen.claim(), week), weeks, week))
                .for_each(|(column, cell)| column.push(cell));
        }
        Rows {
            parties,
            week: pairs.iter().map(|&(_, week)| week).collect(),
            paid: pairs.iter().map(|pair| f32::from(is_paid(pair))).collect(),
            weight: pairs.iter().map(|(seen, _)| (seen.amount.sqrt() / mean_root) as f32).collect(),
            cells: columns,
        }
    }
}
