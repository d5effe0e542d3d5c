//! Of the files that each show a table on one day, finds those that a later one replaces.

use foldhash::HashSet;
use rayon::prelude::*;
use wco_ledger::{Finding, FindingCode, SlotKind, Table, words};

use super::outline::{Holds, Outline};
use super::question::{self, Pair};
use super::verdict::{self, Verdict};
use super::{Known, Replaced, replacement};
use crate::log::Log;
use crate::sheet::Sheet;
use crate::source::FRESH_DAYS;
use crate::text::quoted;

/// Leaves the files in use, in the order in which their copy of a document is to be believed.
pub fn take_replaced<'a>(sheets: &mut Vec<Sheet<'a>>, known: Known<'_>, log: &mut Log) -> Vec<Replaced<'a>> {
    let outlines: Vec<_> = sheets.par_iter().map(|sheet| Outline::of(sheet, known)).collect();
    let mut files = Files { successors: vec![None; outlines.len()], outlines, known };
    files.settle(log);
    let mut histories = files.histories();
    let mut replaced = Vec::new();
    let mut in_use = Vec::new();
    for (at, sheet) in sheets.drain(..).enumerate() {
        let outline = &files.outlines[at];
        if files.successors[at].is_none() {
            in_use.push((outline, sheet));
            continue;
        }
        log.findings.push(files.finding(at));
        replaced.push(Replaced {
            sheet,
            as_of: outline.reach(),
            history: std::mem::take(&mut histories[at]),
        });
    }
    // A document that one file shows as paid is paid, whatever another shows.
    in_use.sort_by_cached_key(|(it, _)| (it.holds() != Holds::OnlySettled, std::cmp::Reverse(it.reach())));
    sheets.extend(in_use.into_iter().map(|(_, sheet)| sheet));
    replaced
}

struct Files<'a> {
    outlines: Vec<Outline<'a>>,
    /// For each, the file that replaces it.
    successors: Vec<Option<usize>>,
    known: Known<'a>,
}

impl Files<'_> {
    /// What the files prove comes first, so that nobody is asked about one that is replaced anyway.
    fn settle(&mut self, log: &mut Log) {
        let count = self.outlines.len();
        let mut unknown = Vec::new();
        for (first, second) in
            (0..count).flat_map(|first| (first + 1..count).map(move |second| (first, second)))
        {
            match self.verdict(first, second) {
                Verdict::Unknown => unknown.push((first, second)),
                verdict => self.apply(verdict, first, second),
            }
        }
        for (first, second) in unknown {
            if self.successors[first].or(self.successors[second]).is_some() {
                continue;
            }
            match question::ask(&self.pair(first, second), self.known, log) {
                // One answer may settle the other pairs.
                Verdict::Unknown => break,
                verdict => self.apply(verdict, first, second),
            }
        }
    }

    fn verdict(&self, first: usize, second: usize) -> Verdict {
        let [one, other] = [first, second].map(|at| &self.outlines[at]);
        let is_stale =
            other.date().zip(self.known.as_of).is_some_and(|(own, books)| books - own > FRESH_DAYS);
        match verdict::of(one, other) {
            Verdict::FirstStands if self.is_too_late(one, other) => Verdict::SecondStands,
            Verdict::SecondStands if self.is_too_late(other, one) => Verdict::FirstStands,
            Verdict::FirstStands if self.loses_an_entity(second) => Verdict::Unknown,
            Verdict::SecondStands if self.loses_an_entity(first) => Verdict::Unknown,
            // The books' own table comes first, and is of the books' date.
            Verdict::Unknown if one.source.is_own && is_stale => Verdict::FirstStands,
            verdict => verdict,
        }
    }

    /// Books that are read as of the earlier file's own day need that file.
    fn is_too_late(&self, later: &Outline<'_>, earlier: &Outline<'_>) -> bool {
        let slack = if later.source.stated_on.is_some() { 0 } else { FRESH_DAYS };
        self.known.as_of.is_some_and(|day| earlier.date() == Some(day) && later.date() > Some(day + slack))
    }

    /// Whether it alone holds some entity, although the other files name theirs.
    fn loses_an_entity(&self, at: usize) -> bool {
        let others =
            || self.outlines.iter().enumerate().filter(move |(other, _)| *other != at).map(|(_, it)| it);
        let is_lost =
            |entity: &String| others().all(|it| !it.entities.is_empty() && !it.entities.contains(entity));
        self.outlines[at].entities.iter().any(is_lost)
    }

    fn apply(&mut self, verdict: Verdict, first: usize, second: usize) {
        let (earlier, later) = match verdict {
            Verdict::FirstStands => (second, first),
            Verdict::SecondStands => (first, second),
            Verdict::Parts | Verdict::Unknown => return,
        };
        // Files must not replace each other in a circle.
        if self.successors[earlier].is_none() && self.standing(later) != earlier {
            self.successors[earlier] = Some(later);
        }
    }

    /// The file in use that stands for this one.
    fn standing(&self, mut at: usize) -> usize {
        while let Some(next) = self.successors[at] {
            at = next;
        }
        at
    }

    fn pair(&self, first: usize, second: usize) -> Pair<'_> {
        let both = [first, second].map(|at| &self.outlines[at]);
        Pair {
            kind: SlotKind::Table(both[0].table),
            sources: both.map(|it| it.source),
            totals: both.map(Outline::total),
            may_add_up: !both.iter().any(|it| it.source.is_own)
                && (both[0].table != Table::Accounts || both[0].shared(both[1]).next().is_none()),
        }
    }

    fn finding(&self, at: usize) -> Finding {
        let [replaced, standing] = [at, self.standing(at)].map(|at| &self.outlines[at]);
        match replaced.date().zip(standing.date()) {
            Some((later, used)) if later > used => Finding::warning(
                FindingCode::DatesDiffer,
                format!(
                    "Not used: {}, which is of {}, since {} is of {}. To use it, move as_of.",
                    quoted(&replaced.source.name),
                    words::date(later),
                    quoted(&standing.source.name),
                    words::date(used)
                ),
            ),
            _ => replacement(replaced.source, standing.source),
        }
    }

    /// For each replaced ledger, the lines of the settled documents that its successor does not go back to.
    fn histories(&self) -> Vec<HashSet<u32>> {
        let mut histories = vec![HashSet::default(); self.outlines.len()];
        let (mut replaced, in_use): (Vec<_>, Vec<_>) =
            (0..self.outlines.len()).partition(|at| self.successors[*at].is_some());
        let mut listed: HashSet<_> = in_use.iter().flat_map(|at| self.outlines[*at].entries.keys()).collect();
        replaced.sort_by_key(|at| std::cmp::Reverse(self.outlines[*at].reach()));
        for at in replaced {
            let [earlier, later] = [at, self.standing(at)].map(|at| &self.outlines[at]);
            if !earlier.is_ledger() {
                continue;
            }
            let covered_from = later.oldest.filter(|_| later.lists_a_period());
            for (key, entry) in &earlier.entries {
                let is_history = entry.open.is_zero()
                    && covered_from.is_none_or(|day| entry.issued < Some(day))
                    && later.currencies.contains(&entry.currency);
                if listed.insert(key) && is_history {
                    histories[at].extend(&entry.lines);
                }
            }
        }
        histories
    }
}
