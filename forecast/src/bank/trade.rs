//! Finds the trade that names nobody, such as a day's receipts, a payment run or cheques, by totals that fit the ledger.

use wco_ledger::{Books, Category, Side};

use super::routine::STEADY;
use super::sort::Found;
use super::{Bank, BankLine, Coverage, Kind, vocabulary};
use crate::DAYS;
use crate::future::ASSUMED_TERMS_DAYS;

/// A text with fewer lines is pooled with the others like it.
const FREQUENT: usize = 6;
/// A ledger's rate of business is known only roughly. Past this share of it, nothing on a calendar is added.
const NEARLY_ALL: f64 = 0.7;
/// Under this share of it, the statements do not show that side's trade.
const LEAST_SHOWN: f64 = 0.45;

/// Lines that are taken or left together.
struct Batch {
    lines: Vec<usize>,
    /// By the day.
    rate: f64,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    OnCalendar,
    Irregular,
    /// Worded as the lines that name a party are.
    LikeNamed,
}

impl Bank {
    /// Whether they hold about as much trade as the ledger implies.
    pub fn shows_trade(&self, books: &Books, side: Side) -> bool {
        let recent = self.coverage_of(side).latest(DAYS as i32);
        let rate = rate(self.trade(side), &recent);
        rate > 0.0 && rate >= LEAST_SHOWN * ledger_rate(books, side)
    }

    /// `leads` are the words before the name on each line that has one, such as `ach debit`.
    pub(super) fn fit_to_ledger(
        &mut self,
        books: &Books,
        side: Side,
        found: &mut [Found],
        leads: &[(Kind, String)],
    ) {
        let expected = ledger_rate(books, side);
        let recent = self.main_coverage().latest(DAYS as i32);
        let mut shown = rate(self.trade(side), &recent);
        let mut batches = self.batches(side, found, leads, &recent);
        batches.sort_by(|a, b| b.rate.total_cmp(&a.rate));
        let mut taken = Vec::new();
        for batch in batches {
            let is_nearer = shown + batch.rate / 2.0 < expected;
            let is_needed = shown < NEARLY_ALL * expected && batch.rate > expected / 5.0;
            // A small party with nothing open is in no aging report, but its lines are worded as the others' are.
            let is_alike = batch.shape == Shape::LikeNamed && batch.rate < shown / 5.0;
            if is_alike || (is_nearer && (is_needed || batch.shape != Shape::OnCalendar)) {
                shown += batch.rate;
                taken.push(batch);
            }
        }
        if shown < LEAST_SHOWN * expected {
            // A payment run may be steady, in round sums or oddly worded.
            let whole = found.iter().filter(|it| self.is_on(side, it) && !is_payroll(it));
            let whole =
                whole.filter(|it| !vocabulary::is_financing(&it.group.key) && it.group.lines.len() > 2);
            let whole = whole.map(|it| self.batch(it.group.lines.clone(), Shape::OnCalendar, &recent));
            let miss = |it: &Batch| ((shown + it.rate) / expected).ln().abs();
            taken.extend(whole.min_by(|a, b| miss(a).total_cmp(&miss(b))).filter(|it| miss(it) < 0.4));
        }
        taken.iter().flat_map(|it| &it.lines).for_each(|&at| self.lines[at].kind = Kind::Trade(side));
        for it in found {
            let is_left = |at: &usize| self.lines[*at].kind != Kind::Trade(side);
            it.group.lines.retain(is_left);
            it.routines.retain(|routine| routine.lines.iter().all(is_left));
        }
    }

    fn is_on(&self, side: Side, found: &Found) -> bool {
        let first = found.group.lines.first().filter(|_| !found.group.is_named);
        first.is_some_and(|&at| side.cash(self.lines[at].amount).is_positive())
    }

    fn batches(
        &self,
        side: Side,
        found: &[Found],
        leads: &[(Kind, String)],
        recent: &Coverage,
    ) -> Vec<Batch> {
        let mut leads: Vec<_> = leads
            .iter()
            .filter(|(kind, _)| *kind == Kind::Trade(side))
            .map(|(_, lead)| lead.as_str())
            .collect();
        leads.sort_unstable();
        let is_usual = |alike: &&[&str]| alike.len() >= FREQUENT && !alike[0].is_empty();
        let leads: Vec<_> =
            leads.chunk_by(|a, b| a == b).filter(is_usual).map(|it| format!(" {} ", it[0])).collect();
        let mut batches = Vec::new();
        let [mut worded_alike, mut others] = [Vec::new(), Vec::new()];
        for it in found.iter().filter(|it| self.is_on(side, it) && !it.is_financing) {
            let is_steady = |routine: &&super::Routine| routine.variability() <= STEADY;
            let steady: foldhash::HashSet<_> =
                it.routines.iter().filter(is_steady).flat_map(|it| &it.lines).collect();
            let lines: Vec<_> = it.group.lines.iter().copied().filter(|at| !steady.contains(&at)).collect();
            let is_on_calendar = !it.routines.iter().all(|it| is_steady(&it));
            let has_lead = |at: &usize| leads.iter().any(|lead| self.lines[*at].words.starts_with(lead));
            match () {
                () if vocabulary::category(&it.group.key).is_some() => {}
                () if lines.len() >= FREQUENT || is_on_calendar => {
                    let shape = if is_on_calendar { Shape::OnCalendar } else { Shape::Irregular };
                    batches.push(self.batch(lines, shape, recent));
                }
                () if lines.iter().all(has_lead) => worded_alike.extend(lines),
                () => others.extend(lines),
            }
        }
        batches.push(self.batch(worded_alike, Shape::LikeNamed, recent));
        // A few large lines are one-offs, and no stream of trade.
        let is_a_stream =
            others.iter().filter(|&&at| recent.holds(self.lines[at].date)).count() >= 2 * FREQUENT;
        batches.extend(is_a_stream.then(|| self.batch(others, Shape::Irregular, recent)));
        batches
    }

    fn batch(&self, lines: Vec<usize>, shape: Shape, recent: &Coverage) -> Batch {
        Batch { rate: rate(lines.iter().map(|&at| &self.lines[at]), recent), lines, shape }
    }
}

fn is_payroll(found: &Found) -> bool {
    Category::of(vocabulary::category(&found.group.key)) == Category::Payroll
}

fn rate<'a>(lines: impl Iterator<Item = &'a BankLine>, days: &Coverage) -> f64 {
    lines.filter(|it| days.holds(it.date)).map(BankLine::size).sum::<f64>() / f64::from(days.days().max(1))
}

/// A day's business. Few documents are paid long before they are due, so those on 30 days' terms that are not yet
/// due are about 30 days' business on those terms.
pub(crate) fn ledger_rate(books: &Books, side: Side) -> f64 {
    let documents =
        books.ledger(side).into_iter().flat_map(|it| &it.documents).filter(|it| it.amount.is_positive());
    let daily = documents.filter_map(|it| {
        let days = Some(it.terms_days()).filter(|&days| days >= 7).unwrap_or(ASSUMED_TERMS_DAYS);
        (books.as_of - it.issued < days).then(|| it.amount.to_f64() / f64::from(days))
    });
    daily.sum()
}
