//! The books' date, and the files that are of another.

use wco_ledger::{Date, Finding, FindingCode, Side, words};

use crate::bank::accounts::Downloads;
use crate::log::Log;
use crate::source::{FRESH_DAYS, Source};
use crate::versions::{self, Chosen, Known};

pub fn as_of(
    chosen: &Chosen<'_>,
    accounts: &[Downloads],
    known: Known<'_>,
    today: Date,
    log: &mut Log,
) -> Date {
    let reports = chosen.in_use().filter(|it| versions::is_snapshot(it.table));
    let reports: Vec<_> = reports.map(|it| known.source(it.id)).collect();
    let as_of = known.as_of.unwrap_or_else(|| match shown(&reports, accounts, today) {
        Some(day) => past_undated_ledgers(day, chosen, known, today, log),
        None => {
            let advice = "Set as_of in the books, or pass --as-of.";
            let message = format!("The books give no date, so they are read as of today, {today}. {advice}");
            log.findings.push(Finding::warning(FindingCode::AsOfToday, message));
            today
        }
    });
    log.findings.extend(differing(&reports, as_of));
    as_of
}

/// The latest that the reports give, or else the statements. A name may give the morning after.
fn shown(reports: &[&Source], accounts: &[Downloads], today: Date) -> Option<Date> {
    let stated = reports.iter().filter_map(|it| it.stated_on).max();
    let named = reports.iter().filter_map(|it| it.date()).filter(|day| *day <= today).max();
    let named = named.filter(|day| stated.is_none_or(|stated| *day - stated > FRESH_DAYS));
    named.or(stated).or_else(|| accounts.iter().filter_map(Downloads::last_day).max())
}

/// A ledger that states no date is no older than its last invoice.
fn past_undated_ledgers(
    day: Date,
    chosen: &Chosen<'_>,
    known: Known<'_>,
    today: Date,
    log: &mut Log,
) -> Date {
    let ledgers = chosen.in_use().filter(|it| Side::BOTH.map(Side::table).contains(&it.table));
    let undated = ledgers.filter(|it| known.source(it.id).stated_on.is_none());
    let newest = undated.filter_map(|it| Some((versions::newest_document(it, today)?, it.file))).max();
    let Some((newest, file)) = newest.filter(|(newest, _)| *newest > day) else { return day };
    let message = format!(
        "{file} states no date and goes on past {}, so the books stand at its last document's, {}. Set as_of in the books, or pass --as-of.",
        words::date(day),
        words::date(newest)
    );
    log.findings.push(Finding::warning(FindingCode::AsOfInferred, message));
    newest
}

fn differing(reports: &[&Source], as_of: Date) -> Option<Finding> {
    let other = |source: &&Source| {
        let slack = if source.stated_on.is_some() { 0 } else { FRESH_DAYS };
        let day = source.date().filter(|day| (*day - as_of).abs() > slack)?;
        Some(format!("{} is of {}", source.name, words::date(day)))
    };
    let others: Vec<_> = reports.iter().filter_map(other).collect();
    let message = format!(
        "The files are of different dates: the books stand at {}, but {}. Export them all as of one day.",
        words::date(as_of),
        words::list(&others)
    );
    // A later report lacks what was open on the books' date and has been settled since.
    let is_later = reports.iter().any(|it| it.stated_on.is_some_and(|day| day - as_of > FRESH_DAYS));
    let finding = if is_later { Finding::error } else { Finding::warning };
    (!others.is_empty()).then(|| finding(FindingCode::DatesDiffer, message))
}
