//! Monthly figures from several files. The later file wins each month that two hold.

use std::collections::BTreeMap;

use wco_ledger::{
    Date, FileId, Finding, FindingCode, Money, Month, MonthFigures, MonthKind, ProfitLine, ProfitMonth,
    SlotKind, Table,
};

use super::question::{self, Pair};
use super::verdict::Verdict;
use super::{Chosen, Known, replacement};
use crate::assemble::Context;
use crate::export::Report;
use crate::log::Log;
use crate::source::Source;
use crate::tables;

#[derive(Default)]
pub struct Months {
    pub figures: Vec<MonthFigures>,
    pub profit_and_loss: Vec<ProfitMonth>,
    /// The files of which no month is used.
    pub replaced: Vec<FileId>,
}

/// A month, and whether it is the plan's.
type Period = (Month, bool);

struct File<'a> {
    source: &'a Source,
    months: BTreeMap<Period, MonthFigures>,
    /// Before any was lost to another file.
    last_actual: Option<Month>,
    /// Its profit and loss's months that a later one holds.
    outdated: Vec<Month>,
    successor: Option<&'a Source>,
}

pub fn read(chosen: &Chosen<'_>, known: Known<'_>, context: &Context<'_>, log: &mut Log) -> Months {
    let mut files = Vec::new();
    for sheet in chosen.sheets.iter().filter(|sheet| sheet.table == Table::Financials) {
        let figures = tables::financials(Some(sheet), context, log);
        files.push(File::of(known.source(sheet.id), figures, context.as_of, log));
    }
    // The latest first, so that nobody is asked about two files that a third replaces.
    files.sort_by_key(|it| std::cmp::Reverse((it.last_actual, it.source.date(), it.source.is_own)));
    for at in 1..files.len() {
        let (before, rest) = files.split_at_mut(at);
        let Some(second) = rest.first_mut() else { continue };
        for first in before {
            match verdict(first, second, known, log) {
                Verdict::FirstStands | Verdict::Unknown => second.give_way_to(first),
                Verdict::SecondStands => first.give_way_to(second),
                Verdict::Parts => {}
            }
        }
    }
    let mut figures = BTreeMap::<Period, MonthFigures>::new();
    let mut profit = BTreeMap::<Month, ProfitMonth>::new();
    let mut replaced = Vec::new();
    for file in files {
        let is_used = file.add_lines(&mut profit, context) | !file.months.is_empty();
        if let Some(later) = file.successor.filter(|_| !is_used) {
            log.findings.push(replacement(file.source, later));
            replaced.push(file.source.id);
        }
        for (period, own) in file.months {
            figures.entry(period).and_modify(|sum| add(sum, &own)).or_insert(own);
        }
    }
    Months {
        figures: figures.into_values().collect(),
        profit_and_loss: profit.into_values().collect(),
        replaced,
    }
}

fn verdict(first: &File<'_>, second: &File<'_>, known: Known<'_>, log: &mut Log) -> Verdict {
    let shared: Vec<_> =
        first.months.iter().filter_map(|(period, own)| Some([own, second.months.get(period)?])).collect();
    let differing =
        shared.iter().filter(|[one, other]| (one.revenue, one.cogs) != (other.revenue, other.cogs)).count();
    let names_other_entities = |[one, other]: &[&MonthFigures; 2]| {
        let is_in_other = |name: &str| other.entities.iter().any(|it| it.entity.eq_ignore_ascii_case(name));
        one.is_summed && other.is_summed && !one.entities.iter().any(|it| is_in_other(&it.entity))
    };
    if !shared.is_empty() && shared.iter().all(names_other_entities) {
        return Verdict::Parts;
    }
    let by_dates = first.source.date().zip(second.source.date()).map(|(one, other)| one.cmp(&other));
    let order = by_dates.filter(|it| it.is_ne()).unwrap_or(first.last_actual.cmp(&second.last_actual));
    let has_own = first.source.is_own || second.source.is_own;
    // A later export restates a month or two. Another company's differs in all.
    let is_another = differing * 2 > shared.len() && first.source.is_titled_apart_from(second.source);
    match order {
        _ if is_another => {}
        std::cmp::Ordering::Less => return Verdict::SecondStands,
        std::cmp::Ordering::Greater => return Verdict::FirstStands,
        _ if second.source.is_own => return Verdict::SecondStands,
        _ if differing == 0 || has_own => return Verdict::FirstStands,
        _ => {}
    }
    let revenue = |which: usize| shared.iter().map(|both| both[which].revenue).sum::<Money>().decimal();
    let pair = Pair {
        kind: SlotKind::ProfitAndLoss,
        sources: [first.source, second.source],
        totals: [0, 1].map(revenue),
        may_add_up: true,
    };
    question::ask(&pair, known, log)
}

fn add(sum: &mut MonthFigures, part: &MonthFigures) {
    sum.revenue += part.revenue;
    sum.cogs += part.cogs;
    sum.purchases = sum.purchases.zip(part.purchases).map(|(one, other)| one + other);
    sum.entities.extend(part.entities.iter().cloned());
    sum.is_summed = true;
}

impl<'a> File<'a> {
    fn of(source: &'a Source, mut figures: Vec<MonthFigures>, as_of: Date, log: &mut Log) -> File<'a> {
        // An export cannot hold the whole of the month in which it was made.
        let is_unfinished = |month: Month, day: Date| day.month() == month && day < month.last_day();
        let days = || source.date().into_iter().chain([as_of]);
        if let Some(last) =
            figures.pop_if(|last| source.report.is_some() && days().any(|it| is_unfinished(last.month, it)))
        {
            let message =
                format!("{} holds only a part of {}, so that month is left out.", source.name, last.month);
            log.findings.push(Finding::info(FindingCode::UnfinishedMonth, message));
        }
        // Its cost of sales may have no total, or one under another name.
        if let Some(Report::ProfitAndLoss(months)) = &source.report {
            for row in figures.iter_mut().filter(|row| row.cogs.is_zero()) {
                let lines = months.iter().find(|it| it.month == row.month);
                row.cogs = lines.map_or(Money::ZERO, |it| it.total(wco_ledger::ProfitSection::CostOfSales));
            }
        }
        let actual = figures.iter().filter(|it| it.kind == MonthKind::Actual);
        File {
            source,
            last_actual: actual.map(|it| it.month).max(),
            months: figures.into_iter().map(|it| ((it.month, it.kind == MonthKind::Plan), it)).collect(),
            outdated: Vec::new(),
            successor: None,
        }
    }

    fn give_way_to(&mut self, later: &File<'a>) {
        let count = self.months.len();
        self.months.retain(|period, _| !later.months.contains_key(period));
        if self.months.len() < count {
            self.successor.get_or_insert(later.source);
        }
        // A table of revenue and cost has no lines to put in their place.
        if later.source.report.is_some() {
            self.outdated
                .extend(later.months.keys().filter(|(_, is_plan)| !is_plan).map(|(month, _)| *month));
        }
    }

    /// Returns whether it has any that are used.
    fn add_lines(&self, all: &mut BTreeMap<Month, ProfitMonth>, context: &Context<'_>) -> bool {
        let Some(Report::ProfitAndLoss(months)) = &self.source.report else { return false };
        let home = context.rates.home;
        let is_used =
            |it: &&ProfitMonth| Some(it.month) <= self.last_actual && !self.outdated.contains(&it.month);
        for month in months.iter().filter(is_used) {
            let lines = month.lines.iter().map(|line| ProfitLine {
                amount: home.round(line.amount.decimal()),
                origin: wco_ledger::Origin { file: self.source.id, ..line.origin },
                ..line.clone()
            });
            let sum = all.entry(month.month).or_insert(ProfitMonth { lines: Vec::new(), ..*month });
            sum.lines.extend(lines);
            sum.is_reconciled &= month.is_reconciled;
        }
        months.iter().any(|it| is_used(&it))
    }
}
