//! Days paid against due, from dated payments or else from what is overdue.

use wco_forecast::{RunRate, YEAR_DAYS};
use wco_ledger::{Books, Document, Side, words};

use super::{Days, Estimate, Measured, documents_of, invoiced};
use crate::settlements::Settlements;

/// In days. A party's habit drifts by about this much with no cause.
const DRIFT_DAYS: f64 = 3.0;
const SETTLING_DAYS: f64 = 14.0;
const RATE_DAYS: i32 = 180;

/// Cash = a day's invoicing × the days by which lateness has changed. None unless the ledger dates its payments.
pub(super) fn by_payments(side: Side, names: &[&str], then: &Books, now: &Books) -> Option<Measured> {
    let [before, after] = [documents_of(then.ledger(side)?, names), documents_of(now.ledger(side)?, names)];
    let late = |all: &[&Document], from| {
        Days::of(all.iter().filter_map(|&it| Some((it.paid_on.filter(|&day| day > from)? - it.due, it))))
    };
    let (mut estimate, mut means, elapsed) =
        (Estimate::default(), [0.0; 3], f64::from(now.as_of - then.as_of));
    let mut has_history = false;
    for (old, new) in before.iter().zip(&after) {
        let Some(was) = late(old, then.as_of - YEAR_DAYS) else { continue };
        has_history = true;
        // Collecting old debt must not read as paying later, nor may the quickest payers speak for all.
        let has_had_time = |it: &Document| f64::from(now.as_of - it.due) >= was.mean.max(0.0) + SETTLING_DAYS;
        let since = new.iter().filter(|it| it.issued > then.as_of && has_had_time(it));
        let paid = |it: &Document| if it.open.is_positive() { Some(now.as_of) } else { it.paid_on };
        let Some(is) = Days::of(since.filter_map(|&it| Some((paid(it)? - it.due, it)))) else { continue };
        let daily = invoiced(old, then.as_of, RATE_DAYS) / f64::from(RATE_DAYS);
        let sooner = (was.mean - is.mean).clamp(-elapsed, elapsed);
        let cash = daily * if side == Side::Receivable { sooner } else { -sooner };
        estimate.add(cash, daily.powi(2) * (was.variance_against(is) + DRIFT_DAYS.powi(2)));
        means.iter_mut().zip([was.mean, is.mean, 1.0]).for_each(|(sum, days)| *sum += daily * days);
    }
    let evidence = match means {
        [was, is, weight] if weight > 0.0 => format!(
            "What was invoiced since then is paid {}, against {} in the year before.",
            against_due(is / weight),
            against_due(was / weight)
        ),
        _ => "Nothing that was invoiced since then has been due for long enough.".to_owned(),
    };
    has_history.then(|| Measured { cash: estimate.beyond_noise(), evidence })
}

fn against_due(days: f64) -> String {
    format!("{} {}", words::days(days.abs()), if days < 0.0 { "early" } else { "late" })
}

/// The whole ledger's arrears are measured, because the parties that were most behind would catch up by chance alone.
/// So only the first step on a ledger gets a figure. Growth and write-offs are taken out.
pub(super) fn by_arrears(side: Side, is_first: bool, then: &Books, now: &Books) -> Option<Measured> {
    let arrears = |books: &Books| {
        let overdue =
            books.ledger(side)?.open().filter(|(_, it)| it.due < books.as_of && it.open.is_positive());
        Some(overdue.fold(Estimate::default(), |mut sum, (_, it)| {
            sum.add(it.open.to_f64(), it.open.to_f64().powi(2));
            sum
        }))
    };
    let (was, is) = (arrears(then)?, arrears(now).filter(|_| is_first)?);
    let [before, after] =
        [then, now].map(RunRate::of).map(|it| if side == Side::Receivable { it.revenue } else { it.cogs });
    let growth = after.zip(before).and_then(|(after, before)| f64::try_from(after.checked_div(before)?).ok());
    let settled = Settlements::of(&[then, now], side)?;
    let lost: f64 = settled.documents.values().map(|it| it.lost.to_f64().max(0.0)).sum();
    let fall = was.cash * growth.unwrap_or(1.0) - is.cash - lost;
    let estimate = Estimate {
        cash: if side == Side::Receivable { fall } else { -fall },
        variance: was.variance + is.variance,
    };
    let [was, is] = [was, is].map(|it| words::money(now.currency().round_f64(it.cash), now.currency()));
    Some(Measured {
        cash: estimate.beyond_noise(),
        evidence: format!("What is overdue has gone from {was} to {is}."),
    })
}

/// Cash = a day's invoicing × the days by which invoices follow shipping sooner, once the first of them are paid.
pub(super) fn of_invoicing(names: &[&str], then: &Books, now: &Books) -> Option<Measured> {
    let [before, after] = [then, now].map(|it| Some(documents_of(it.receivables.as_ref()?, names).concat()));
    let (before, after) = (before?, after?);
    let wait = |all: &[&Document], from| {
        Days::of(
            all.iter().filter(|it| it.issued > from).filter_map(|&it| Some((it.days_to_invoice?.into(), it))),
        )
    };
    let was = wait(&before, then.as_of - YEAR_DAYS)?;
    let Some(is) = wait(&after, then.as_of) else {
        return Some(Measured {
            cash: None,
            evidence: "Nothing has been invoiced to them since.".to_owned(),
        });
    };
    let terms = Days::of(before.iter().map(|&it| (it.terms_days(), it)))?.mean;
    let daily = invoiced(&before, then.as_of, terms.max(1.0) as i32) / terms.max(1.0);
    let reach = (f64::from(now.as_of - then.as_of) - terms).max(0.0);
    let estimate = Estimate {
        cash: daily * (was.mean - is.mean).clamp(-reach, reach),
        variance: daily.powi(2) * was.variance_against(is),
    };
    let evidence = format!(
        "Invoices follow shipping by {}, against {} before.",
        words::days(is.mean),
        words::days(was.mean)
    );
    Some(Measured { cash: estimate.beyond_noise(), evidence })
}
