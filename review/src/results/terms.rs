//! New terms, as the invoices and bills since the baseline carry them.

use wco_ledger::{Books, Date, Document, Side, words};

use super::{Days, Measured, SURE, documents_of, invoiced};

/// A smaller change is a weekend or a month's end, and no new agreement.
const LEAST_DAYS: f64 = 4.0;

pub(super) fn measure(side: Side, names: &[&str], then: &Books, now: &Books) -> Option<Measured> {
    let [before, after] = [documents_of(then.ledger(side)?, names), documents_of(now.ledger(side)?, names)];
    let changed = before.iter().zip(&after).filter_map(|(old, new)| gain(old, new, then.as_of, now.as_of));
    let gains: Vec<_> = changed.map(|gain| if side == Side::Receivable { gain } else { -gain }).collect();
    let cash = gains.iter().sum::<f64>();
    let noun = if side == Side::Receivable { "invoices" } else { "bills" };
    let wait = if !gains.is_empty() && cash == 0.0 { " None of them has changed a payment yet." } else { "" };
    let evidence = format!(
        "New {noun} carry new terms for {} of {}.{wait}",
        gains.len(),
        words::count(names.len(), side.party_noun())
    );
    Some(Measured { cash: (cash != 0.0).then_some(cash), evidence })
}

/// The cash that has come sooner by `today`, if the party's terms have changed.
///
/// Cash = a day's invoicing × the days gained so far. Nothing is gained until the first invoice on the shorter terms is
/// paid. With 1,000 a day moved from 60 to 30 days and paid 5 days late, day 45 has gained 10 days, which is 10,000.
fn gain(old: &[&Document], new: &[&Document], baseline: Date, today: Date) -> Option<f64> {
    let recent = old.iter().filter(|it| it.open.is_positive() || baseline - it.issued < 90);
    let was = Days::of(recent.map(|it| (it.terms_days(), *it)))?;
    let differs = |it: &Document| (f64::from(it.terms_days()) - was.mean).abs() >= LEAST_DAYS;
    let since = || new.iter().copied().filter(|it| it.issued > baseline);
    let first_changed = since().filter(|it| differs(it)).map(|it| it.issued).min()?;
    // An aging report no longer shows the first changed ones, so the last unchanged one dates the change.
    let began = since().map(|it| it.issued).filter(|&day| day < first_changed).max().unwrap_or(baseline);
    let is = Days::of(since().filter(|it| it.issued > began).map(|it| (it.terms_days(), it)))?;
    let change = was.mean - is.mean;
    if change.abs() < LEAST_DAYS.max(SURE * was.variance_against(is).sqrt()) {
        return None;
    }
    // What is younger than its terms is still open, so even an aging report shows all of it.
    let [days_then, days_now] =
        [was.mean as i32, (is.mean as i32).min(today - began)].map(|days| days.max(1));
    let daily = (invoiced(old, baseline, days_then) + invoiced(new, today, days_now))
        / f64::from(days_then + days_now);
    let overdue: f64 = old.iter().filter(|it| it.due < baseline).map(|it| it.open.to_f64()).sum();
    let late = if daily > 0.0 { (overdue / daily).min(30.0) } else { 0.0 };
    let gained = (f64::from(today - began) - was.mean.min(is.mean) - late).clamp(0.0, change.abs());
    // Terms that are printed but not kept move nothing.
    let open_past = |days: f64| {
        let older = since().filter(|it| it.issued > began && f64::from(today - it.issued) > days);
        older.map(|it| it.open.to_f64()).sum::<f64>()
    };
    let whole = daily * gained;
    let kept = if change > 0.0 {
        whole - (open_past(is.mean) - daily * late).max(0.0)
    } else {
        open_past(was.mean).min(whole)
    };
    Some(if kept < whole / 2.0 { 0.0 } else { kept * change.signum() })
}
