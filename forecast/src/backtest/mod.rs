//! The whole forecast, made again on past days from only what was known then, against what followed.

mod rewind;
mod score;

use enum_map::{EnumMap, enum_map};
use rayon::prelude::*;
use wco_ledger::{Books, Date, Finding, FindingCode, Ledger, Side};
use wco_report::{ClosingBacktest, HistoryLevel, LedgerBacktest, Method};

use crate::closing::Replay;
use crate::learned::{Claim, LEAST_PAYMENTS, Record, Settlements, Simple};
use crate::spread::{Spread, running};
use crate::{DAYS, Daily, Evidence, Outlook, WEEKS};

/// The oldest 26 of these have finished all their weeks.
const MOST_FORECASTS: i32 = 39;

type Weekly = [f64; WEEKS];

/// One past forecast. Amounts are not signed.
#[derive(Debug, PartialEq)]
pub(crate) struct Past {
    made_on: Date,
    balance: f64,
    from_open: Weekly,
    from_later: Weekly,
    spread: Spread,
    /// From open documents, by each of [`Simple::METHODS`].
    simple: [Weekly; 3],
}

/// Cash that really moved.
struct Paid {
    on: Date,
    /// The first close at which its document was known to be open.
    open_from: Date,
    amount: f64,
}

/// An error says what history is missing. A part is none if the books have no such file.
pub struct Backtests {
    pub closing_cash: Option<Result<ClosingBacktest, Finding>>,
    pub ledgers: EnumMap<Side, Option<Result<LedgerBacktest, Finding>>>,
}

#[tracing::instrument(skip_all)]
pub fn backtest(books: &Books) -> Backtests {
    let mut replay = Evidence::of(books).replay.clone();
    let ledgers =
        enum_map! { side => books.ledger(side).map(|ledger| of_ledger(books, side, ledger, &mut replay)) };
    let message =
        "Closing cash cannot be replayed: that takes over three months of statements for every account.";
    let closing_cash =
        replay.backtest().ok_or_else(|| Finding::warning(FindingCode::NoClosingBacktest, message));
    Backtests { closing_cash: (!books.statements.is_empty()).then_some(closing_cash), ledgers }
}

/// A ledger with its own history gives `replay` the forecasts that would really have been made of its trade.
fn of_ledger(
    books: &Books,
    side: Side,
    ledger: &Ledger,
    replay: &mut Replay,
) -> Result<LedgerBacktest, Finding> {
    let record = Record::of(books, side).ok_or_else(|| too_little_history(side))?;
    let forecasts = past_forecasts(books, side, ledger, record.level);
    if forecasts.is_empty() {
        return Err(too_little_history(side));
    }
    for closing in replay.forecasts.iter_mut().filter(|_| record.level == HistoryLevel::History) {
        if let Some(past) = forecasts.iter().find(|it| it.made_on == closing.made_on) {
            let sign = if side == Side::Receivable { 1.0 } else { -1.0 };
            closing.trade[side] =
                running(&std::array::from_fn(|week| sign * (past.from_open[week] + past.from_later[week])));
        }
    }
    let paid = paid(ledger, &record, books.as_of - 7 * MOST_FORECASTS - DAYS as i32);
    Ok(score::score(&forecasts, &paid, &record, books))
}

/// The oldest first, from the first day that had enough history to learn from.
pub(crate) fn past_forecasts(books: &Books, side: Side, ledger: &Ledger, level: HistoryLevel) -> Vec<Past> {
    let forecast = |ledger, on| Past::of(&rewind::books(books, side, ledger, on), side);
    let (first, last) = (books.as_of - 7 * MOST_FORECASTS, books.as_of - 7);
    if level == HistoryLevel::Inferred {
        let snapshots = books.earlier.par_iter().filter(|snapshot| (first..=last).contains(&snapshot.as_of));
        return snapshots
            .filter_map(|snapshot| forecast(snapshot.ledger(side)?.clone(), snapshot.as_of))
            .collect();
    }
    let settlements = Settlements::of(ledger);
    let days: Vec<_> = first.through(last).step_by(7).collect();
    // A few at a time, since each holds a copy of the ledger.
    let each = |&on: &Date| forecast(rewind::ledger(ledger, &settlements, on), on);
    days.chunks(2).flat_map(|days| days.par_iter().filter_map(each).collect::<Vec<_>>()).collect()
}

impl Past {
    fn of(books: &Books, side: Side) -> Option<Past> {
        let ledger = books.ledger(side)?;
        let outlook = Outlook::of(books, &Default::default(), side);
        let learned = outlook.learned.as_ref()?;
        let claims = outlook
            .open
            .iter()
            .map(|it| Claim::of(ledger, side, ledger.document(it.document), it.owed.to_f64()));
        let claims: Vec<_> = claims.collect();
        let simple = |method: Method| {
            claims.iter().fold([0.0; WEEKS], |cash, claim| {
                let chances = learned.by(method, claim);
                std::array::from_fn(|week| cash[week] + claim.amount * chances[week])
            })
        };
        let mut open = Daily::ZERO;
        open.add_flows(&outlook.horizon, outlook.open.iter().flat_map(|expected| &expected.flows));
        Some(Past {
            made_on: books.as_of,
            balance: outlook.balance().to_f64(),
            from_open: open.weekly_sizes(),
            from_later: outlook.later_by_week(books),
            simple: Simple::METHODS.map(simple),
            spread: outlook.spread,
        })
    }
}

/// A credit note that the ledger closed on a day made that day's cash smaller.
fn paid(ledger: &Ledger, record: &Record, since: Date) -> Vec<Paid> {
    let payments = record.observations.iter().filter_map(|seen| {
        let open_from = seen.issued.max(seen.watched_from - 1);
        Some(Paid { on: seen.paid_on()?, open_from, amount: seen.amount })
    });
    let credits =
        ledger.documents.iter().filter(|it| it.amount.is_negative() && record.level == HistoryLevel::History);
    let credits = credits
        .filter_map(|it| Some(Paid { on: it.paid_on?, open_from: it.issued, amount: it.amount.to_f64() }));
    payments.chain(credits).filter(|paid| paid.on > since).collect()
}

fn too_little_history(side: Side) -> Finding {
    let table = side.table().name();
    let message = format!(
        "There is too little history to backtest {table}: it takes {LEAST_PAYMENTS} dated payments over seven weeks. \
         Export settled documents to {table}.csv with `paid_on`, or add payments.csv. With aging reports alone, \
         analyse each week's, the oldest first."
    );
    let code = match side {
        Side::Receivable => FindingCode::NoReceivablesBacktest,
        Side::Payable => FindingCode::NoPayablesBacktest,
    };
    Finding::warning(code, message)
}
