//! Replaced ledgers as history: what left the ledger between two of them was paid.

use std::collections::BTreeMap;

use wco_ledger::{Date, Ledger, Side, Snapshot};

use super::outline::{Holds, Outline};
use super::{Chosen, Known, Replaced};
use crate::assemble::Context;
use crate::ledger::{self, Payments};
use crate::log::Log;

/// One for each side and day, as far back as no gap is too long to learn from.
pub fn snapshots(chosen: &mut Chosen<'_>, known: Known<'_>, context: &Context<'_>) -> Vec<Snapshot> {
    let mut snapshots = Vec::new();
    for side in Side::BOTH {
        let mut days = BTreeMap::<_, Vec<_>>::new();
        for file in chosen.replaced.extract_if(.., |it| it.sheet.table == side.table()) {
            days.entry(file.as_of).or_default().push(file);
        }
        if days.is_empty() {
            continue;
        }
        let parts = open_parts(chosen, side, known);
        let mut next = context.as_of;
        for (day, mut files) in days.into_iter().rev() {
            // Only a list can follow another file, and the last of these is read first.
            files.sort_by_key(|it| known.source(it.sheet.id).is_own);
            // With a part of the ledger missing, its documents would seem to be new.
            let day = day.filter(|day| {
                (1..=Snapshot::LONGEST_GAP_DAYS).contains(&(next - *day)) && files.len() >= parts
            });
            if let Some((day, ledger)) =
                day.and_then(|day| Some((day, read(&mut files, side, day, context)?)))
            {
                snapshots.push(Snapshot::of_ledger(day, side, ledger));
                next = day;
            }
            chosen.replaced.extend(files);
        }
    }
    snapshots
}

fn open_parts(chosen: &Chosen<'_>, side: Side, known: Known<'_>) -> usize {
    let files: Vec<_> = chosen.in_use().filter(|sheet| sheet.table == side.table()).collect();
    match files.len() {
        count @ (0 | 1) => count,
        _ => files.into_iter().filter(|it| Outline::of(it, known).holds() != Holds::OnlySettled).count(),
    }
}

/// None if any row cannot be read, since it would seem to have been paid.
fn read(files: &mut Vec<Replaced<'_>>, side: Side, as_of: Date, context: &Context<'_>) -> Option<Ledger> {
    let mut first = files.pop()?;
    let (more, histories): (Vec<_>, Vec<_>) = files.drain(..).map(|it| (it.sheet, it.history)).unzip();
    first.sheet.more = more;
    let mut log = Log::default();
    let payments = Payments::read(None, &mut log);
    let ledger = ledger::read(side, Some(&first.sheet), &payments, &Context { as_of, ..*context }, &mut log);
    let more = first.sheet.more.drain(..).zip(histories);
    files.extend(more.map(|(sheet, history)| Replaced { sheet, as_of: first.as_of, history }));
    files.push(first);
    ledger.filter(|_| log.close(false).is_ok())
}
