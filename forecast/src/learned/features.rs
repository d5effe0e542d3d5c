//! What a model may know of a claim in a week: one cell in each of a set of lookup tables.

use std::ops::Range;
use std::sync::Arc;

use wco_ledger::{Calendar, Date};

use super::parties::{Known, Parties};
use super::record::{Piece, Record};

pub(super) const WEEKS_OF_HISTORY: i32 = 104;
/// Enough for an invoice of week 13 on a year's terms, paid 13 weeks late.
pub(super) const WEEKS_AHEAD: usize = 80;

/// Weeks counted from the books' date, so that week 0 is the forecast's first and history is below it.
#[derive(Clone, Debug)]
pub(crate) struct Weeks {
    as_of: Date,
    calendar: Calendar,
    /// From the first week of history to the last that is forecast: its last day's place in the month,
    /// and how many business days it has.
    facts: Vec<(i32, u32)>,
}

impl Weeks {
    pub fn around(as_of: Date, calendar: &Calendar) -> Weeks {
        let facts = (-WEEKS_OF_HISTORY..WEEKS_AHEAD as i32).map(|week| {
            let end = as_of + 7 * (week + 1);
            (end.day() - 1, (end - 6).through(end).filter(|&day| calendar.is_open(day)).count() as u32)
        });
        Weeks { as_of, calendar: calendar.clone(), facts: facts.collect() }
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

    /// The finished weeks in which a piece could have been paid.
    pub(super) fn watched(&self, piece: &Piece, first_day: Date) -> Range<i32> {
        let first = self.of(piece.watched_from.max(first_day)).max(-WEEKS_OF_HISTORY);
        first..piece.ended.map_or(0, |ended| self.of(ended) + 1).min(0)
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
    /// A party's departure from the pool, held back as much as the model's style says.
    Party,
}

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
    (16, Shrinkage::Heavy),
    (6, Shrinkage::Shared),
    (1, Shrinkage::Party),
    (TERMS_BANDS, Shrinkage::Party),
    (14, Shrinkage::Party),
    (7, Shrinkage::Party),
    (TERMS_BANDS * TIMES_OF_MONTH, Shrinkage::Party),
    (TERMS_BANDS * TIMES_OF_MONTH, Shrinkage::Party),
    (TERMS_BANDS * TIMES_OF_MONTH, Shrinkage::Party),
];

pub(super) type Cells = [u32; TABLES.len()];

pub(super) fn cells(known: &Known, weeks: &Weeks, week: i32) -> Cells {
    let Known { ref claim, slot: party, days_late: usual } = *known;
    let (end, (day_of_month, business_days)) =
        (weeks.eve(week + 1), weeks.facts[(week + WEEKS_OF_HISTORY) as usize]);
    let (age, late) = (end - claim.issued, end - claim.due);
    let within = |value: i32, low: i32, high: i32| (value.clamp(low, high) - low).cast_unsigned();
    let band = |value: i32, limits: &[i32]| limits.iter().filter(|&&limit| value > limit).count() as u32;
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
        ((claim.amount as u64).max(1).ilog2() / 2).min(15),
        business_days,
        party,
        terms,
        party * 14 + within(age / 7, 0, 13),
        party * 7 + band(late, &[-8, -1, 6, 13, 27, 55]),
        time_of_month(0),
        time_of_month(3),
        time_of_month(6),
    ]
}

/// One row for each piece and week that it was open, by column.
pub(super) struct Rows {
    pub parties: Arc<Parties>,
    pub week: Vec<i32>,
    /// 1 if it was paid that week.
    pub paid: Vec<f32>,
    /// The root of the amount, scaled to a mean of one: large invoices count for more, but none for all.
    pub weight: Vec<f32>,
    pub cells: [Vec<u32>; TABLES.len()],
}

impl Rows {
    /// For a single fit, which then stays within one party's cells at a time.
    pub fn by_party(record: &Record, weeks: &Weeks) -> Rows {
        Rows::of(record, weeks, &Rows::pairs(record, weeks))
    }

    /// For a replay, which fits ever longer beginnings of them.
    pub fn by_week(record: &Record, weeks: &Weeks) -> Rows {
        let mut pairs = Rows::pairs(record, weeks);
        pairs.sort_by_key(|&(_, week)| week);
        Rows::of(record, weeks, &pairs)
    }

    fn pairs<'a>(record: &'a Record, weeks: &Weeks) -> Vec<(&'a Piece, i32)> {
        let watched = |piece| weeks.watched(piece, record.first_day).map(move |week| (piece, week));
        record.pieces.iter().flat_map(watched).collect()
    }

    fn of(record: &Record, weeks: &Weeks, pairs: &[(&Piece, i32)]) -> Rows {
        let mean_root = pairs.iter().map(|(piece, _)| piece.amount.sqrt()).sum::<f64>() / pairs.len() as f64;
        let is_paid =
            |&(piece, week): &(&Piece, i32)| piece.paid_on().is_some_and(|day| weeks.of(day) == week);
        let parties = Arc::new(Parties::of(record, weeks));
        let mut columns = TABLES.map(|_| Vec::with_capacity(pairs.len()));
        for &(piece, week) in pairs {
            columns
                .iter_mut()
                .zip(cells(&parties.known(&piece.claim(), week), weeks, week))
                .for_each(|(column, cell)| column.push(cell));
        }
        Rows {
            parties,
            week: pairs.iter().map(|&(_, week)| week).collect(),
            paid: pairs.iter().map(|pair| f32::from(is_paid(pair))).collect(),
            weight: pairs.iter().map(|(piece, _)| (piece.amount.sqrt() / mean_root) as f32).collect(),
            cells: columns,
        }
    }
}
