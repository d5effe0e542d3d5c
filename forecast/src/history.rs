//! The business that a ledger shows, if it is a history and not a list of open items.

use wco_ledger::{
    Books, Currency, Date, Document, Finding, FindingCode, Ledger, Month, PaymentKind, Side, words,
};

use crate::seasons::Seasons;
use crate::volume::noun;
use crate::{DAYS, WEEKS, YEAR_DAYS};

/// A ledger that began less than this many days ago gives no run rate.
const LEAST_DAYS: i32 = 28;
/// An export of open items holds almost no settled documents, and so misses most of what was invoiced.
const LEAST_SETTLED_SHARE: f64 = 0.2;
/// Within the last 26 weeks. A single one is a stray among open items.
const LEAST_SETTLED_LATELY: u32 = 2;
/// Among fewer invoices than this, none can be called unusual.
const LEAST_TO_COMPARE: usize = 20;
const YEAR: usize = YEAR_DAYS as usize;
const DAYS_KEPT: usize = 5 * YEAR;

/// What was invoiced on each past day. Unapplied cash looks like a credit note, so negative rows do not count.
#[derive(Clone, Debug)]
pub(crate) struct Invoicing {
    today: Date,
    /// Today first, and the first invoice's day last.
    by_age: Vec<f64>,
    /// How much of the last 13 weeks' invoices was left out, as too large to recur.
    one_off: f64,
}

impl Invoicing {
    /// By the ledger's own history, else by the company's earlier books. None if nothing was invoiced in the
    /// last 13 weeks, since that is a gap in the export.
    pub fn in_books(books: &Books, side: Side) -> Option<Invoicing> {
        let ledger = books.ledger(side)?;
        let invoicing =
            Invoicing::shown_by(ledger, books.as_of).or_else(|| Invoicing::seen_in_aging(books, side));
        invoicing.filter(|invoicing| invoicing.daily() > 0.0)
    }

    /// What each aging report holds that was issued since the one before.
    fn seen_in_aging(books: &Books, side: Side) -> Option<Invoicing> {
        let earlier = books.earlier.iter().map(|snapshot| (snapshot.as_of, snapshot.ledger(side)));
        let series: Vec<_> = earlier
            .chain([(books.as_of, books.ledger(side))])
            .filter_map(|(date, ledger)| Some((date, ledger?)))
            .collect();
        let new = series
            .windows(2)
            .flat_map(|pair| pair[1].1.documents.iter().filter(move |it| it.issued > pair[0].0));
        (books.as_of - series.first()?.0 >= LEAST_DAYS)
            .then(|| Invoicing::of(new.filter_map(invoiced), books.as_of))
    }

    fn shown_by(ledger: &Ledger, as_of: Date) -> Option<Invoicing> {
        let invoices = || ledger.documents.iter().filter(|document| document.amount.is_positive());
        let mut count = 0_u32;
        let mut settled = 0_u32;
        let mut settled_lately = 0_u32;
        let mut oldest = 0;
        for document in invoices().filter(|document| as_of - document.issued < YEAR_DAYS) {
            let age = as_of - document.issued;
            let is_settled = !document.open.is_positive();
            count += 1;
            settled += u32::from(is_settled);
            settled_lately += u32::from(is_settled && age < 2 * DAYS as i32);
            oldest = oldest.max(age);
        }
        let is_history = oldest >= LEAST_DAYS
            && f64::from(settled) >= LEAST_SETTLED_SHARE * f64::from(count)
            && settled_lately >= LEAST_SETTLED_LATELY;
        let credits = ledger.payments.iter().filter(|payment| payment.kind == PaymentKind::Credit);
        let credits =
            credits.map(|credit| (ledger.document(credit.document).issued, -credit.amount.to_f64()));
        is_history.then(|| Invoicing::of(ledger.documents.iter().filter_map(invoiced).chain(credits), as_of))
    }

    /// Invoices after `today` are left out.
    pub fn of(invoices: impl Iterator<Item = (Date, f64)>, today: Date) -> Invoicing {
        let aged =
            invoices.filter_map(|(issued, amount)| Some((usize::try_from(today - issued).ok()?, amount)));
        let aged: Vec<_> = aged.filter(|&(age, _)| age < DAYS_KEPT).collect();
        let ceiling = one_off_ceiling(aged.iter().map(|&(_, amount)| amount));
        let mut by_age = Vec::new();
        let mut one_off = 0.0;
        for (age, amount) in aged {
            by_age.resize(by_age.len().max(age + 1), 0.0);
            by_age[age] += amount.clamp(-ceiling, ceiling);
            one_off += if age < DAYS { (amount - ceiling).max(0.0) } else { 0.0 };
        }
        Invoicing { today, by_age, one_off }
    }

    pub fn findings(&self, side: Side, currency: Currency) -> Vec<Finding> {
        let noun = noun(side);
        let table = side.table().name();
        let remedy = "To set them yourself, supply plan months with the monthly figures.";
        let one_off = (self.one_off > 0.0).then(|| {
            let amount = words::money(currency.round_f64(self.one_off.round()), currency);
            let message = format!("Future {noun} are estimated without {amount} from the last 13 weeks, on documents too large to expect again. {remedy}");
            let code = match side { Side::Receivable => FindingCode::OneOffSales, Side::Payable => FindingCode::OneOffPurchases, };
Finding::info(code, message)
        });
        let silence = self.silence().map(|days| {
            let message = format!(
                "Nothing in the {table} was issued in the last {days} days, yet future {noun} go on at the last 13 weeks’ mean. \
                 Check that the export is up to date. {remedy}"
            );
            let code = match side { Side::Receivable => FindingCode::SalesStopped, Side::Payable => FindingCode::PurchasesStopped, };
Finding::warning(code, message)
        });
        one_off.into_iter().chain(silence).collect()
    }

    /// Days since the last invoice, if no gap in the year before it was half as long and it is four weeks or more.
    fn silence(&self) -> Option<usize> {
        let days: Vec<_> = (0..self.by_age.len().min(YEAR)).filter(|&age| self.by_age[age] > 0.0).collect();
        let longest = days.windows(2).map(|pair| pair[1] - pair[0]).max()?;
        Some(days[0]).filter(|&days| days >= (2 * longest).max(LEAST_DAYS as usize))
    }

    /// A mean day of the last 13 weeks, or of as many as the last year has invoices for.
    pub fn daily(&self) -> f64 {
        let last_year = &self.by_age[..self.by_age.len().min(YEAR)];
        let days =
            last_year.iter().rposition(|&amount| amount > 0.0).map_or(1, |oldest| (oldest + 1).min(DAYS));
        self.by_age.iter().take(days).sum::<f64>() / days as f64
    }

    /// The business to expect in each of the next 13 weeks: by the seasons if they are supported, as in the forecast.
    pub fn weeks_ahead(&self) -> [f64; WEEKS] {
        let seasons = self.seasons();
        let flat = self.daily();
        let on = |day: Date| seasons.as_ref().and_then(|it| it.daily(day.month())).unwrap_or(flat);
        std::array::from_fn(|week| {
            let first = self.today + 1 + 7 * week as i32;
            first.through(first + 6).map(on).sum()
        })
    }

    pub fn seasons(&self) -> Option<Seasons> {
        let total = |month: Month| {
            let days = month.first_day().through(month.last_day());
            Some((
                month,
                days.map(|day| self.by_age.get(usize::try_from(self.today - day).ok()?))
                    .sum::<Option<f64>>()?,
            ))
        };
        let last_whole = (self.today + 1).month() + -1;
        Seasons::supported_by((0..).map_while(|back: i32| total(last_whole + -back)))
    }
}

fn invoiced(document: &Document) -> Option<(Date, f64)> {
    document.amount.is_positive().then(|| (document.issued, document.amount.to_f64()))
}

/// Twice the third largest. Whatever has happened only once or twice is not expected again.
pub(crate) fn one_off_ceiling(amounts: impl Iterator<Item = f64>) -> f64 {
    let mut amounts: Vec<_> = amounts.collect();
    if amounts.len() < LEAST_TO_COMPARE {
        return f64::INFINITY;
    }
    2.0 * amounts.select_nth_unstable_by(2, |a, b| b.total_cmp(a)).1.max(0.0)
}
