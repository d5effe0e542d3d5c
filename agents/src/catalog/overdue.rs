//! The collection worklist.

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;
use wco_forecast::{Basis, Expected};
use wco_ledger::{Document, DocumentId, Money, PartyId, Side, words};
use wco_report::{Trend, Worklist};

use crate::analysis::Analysis;
use crate::lever::{Note, Scope, Target, largest, worklist};
use crate::receivables::customers;

/// Past this age an invoice is no more urgent, only less likely to be paid.
const MOST_URGENT_DAYS: i32 = 90;

struct Overdue {
    /// Whether its customer still pays, its weight with the sign turned, and its id.
    rank: (bool, i64, DocumentId),
    party: PartyId,
    owed: Money,
}

impl Overdue {
    fn target(&self) -> Target {
        let (is_paying, _, id) = self.rank;
        Target {
            document: Some(id),
            is_urgent: !is_paying,
            note: Note::OfDocument(note),
            ..Target::party(Side::Receivable, self.party, self.owed, String::new())
        }
    }
}

/// Every overdue invoice, net of credits. Those that a call can move come first.
pub(crate) fn all(analysis: &Analysis) -> Worklist {
    let first = [true, false].into_iter().flat_map(|chaseable| ranked(analysis, chaseable, Worklist::LIMIT));
    let listed: Vec<_> = first.map(|it| it.target()).collect();
    let every = || overdue(analysis, true).chain(overdue(analysis, false));
    Worklist {
        count: every().count(),
        total: every().map(|(expected, _)| expected.owed).sum(),
        ..worklist(analysis, "Overdue after credits", &listed, Worklist::LIMIT)
    }
}

/// Overdue, and neither disputed nor promised. Those that no worklist would have room for are summed by customer.
pub(super) fn to_chase(scope: Scope) -> Option<Vec<Target>> {
    let ranked = ranked(scope.analysis, true, usize::MAX);
    let customers = scope.keep(listed(ranked.iter(), |_| false))?;
    let kept: HashSet<_> = Target::parties(&customers).into_iter().collect();
    let named: Vec<_> = largest(&customers).0.into_iter().filter_map(|(it, _)| it.party()).collect();
    let mut places = 0..Worklist::ACTION_LIMIT;
    let is_listed = |it: &Overdue| places.next().is_some() || named.contains(&it.party);
    Some(listed(ranked.iter().filter(|it| kept.contains(&it.party)), is_listed))
}

/// Each on its own, or else in its customer's sum, which stands where the first of those would.
fn listed<'a>(
    invoices: impl Iterator<Item = &'a Overdue>,
    mut is_listed: impl FnMut(&Overdue) -> bool,
) -> Vec<Target> {
    let (mut targets, mut sums) = (Vec::new(), HashMap::default());
    for invoice in invoices {
        let at = if is_listed(invoice) {
            targets.len()
        } else {
            *sums.entry(invoice.party).or_insert(targets.len())
        };
        match targets.get_mut(at) {
            None => targets.push(invoice.target()),
            Some(sum) => {
                sum.amount += invoice.owed;
                sum.count += 1;
            }
        }
    }
    targets
}

/// Every open invoice that is neither disputed nor given a day, overdue or not.
pub(super) fn open_to_chasing(analysis: &Analysis) -> impl Iterator<Item = (&Expected, &Document)> {
    invoices(analysis, true)
}

fn invoices(analysis: &Analysis, chaseable: bool) -> impl Iterator<Item = (&Expected, &Document)> {
    let open = analysis.engine.open(Side::Receivable);
    open.filter(move |expected| (expected.basis.is_fixed() || expected.basis == Basis::Disputed) != chaseable)
        .filter_map(|expected| {
            Some((expected, analysis.books().receivables.as_ref()?.document(expected.document)))
        })
}

fn overdue(analysis: &Analysis, chaseable: bool) -> impl Iterator<Item = (&Expected, &Document)> {
    invoices(analysis, chaseable).filter(|(_, invoice)| invoice.due < analysis.books().as_of)
}

/// Customers that have stopped paying first, and then by amount × days overdue.
fn ranked(analysis: &Analysis, chaseable: bool, most: usize) -> Vec<Overdue> {
    let books = analysis.books();
    let key = |(expected, invoice): (&Expected, &Document)| {
        let days = i128::from((books.as_of - invoice.due).min(MOST_URGENT_DAYS));
        let weight = i64::try_from(books.currency().units(expected.owed) * days).unwrap_or(i64::MAX);
        let is_paying = analysis.receivables.outlook.profile(invoice.party).stop.is_none();
        Overdue { rank: (is_paying, -weight, expected.document), party: invoice.party, owed: expected.owed }
    };
    let mut overdue: Vec<_> = overdue(analysis, chaseable).map(key).collect();
    if overdue.len() > most {
        overdue.select_nth_unstable_by_key(most, |it| it.rank);
        overdue.truncate(most);
    }
    overdue.par_sort_unstable_by_key(|it| it.rank);
    overdue
}

fn note(analysis: &Analysis, id: DocumentId) -> Option<String> {
    let invoice = analysis.books().receivables.as_ref()?.document(id);
    let customer = analysis.receivables.outlook.profile(invoice.party);
    let remark = match (analysis.engine.expected(Side::Receivable, id)?.basis, invoice.promised_on) {
        (Basis::Promised(date), _) => format!("; promised for {}", words::day_and_month(date)),
        (Basis::Stated, _) => "; its date has been set".to_owned(),
        (Basis::Disputed, _) => "; settle the dispute first".to_owned(),
        _ if customer.stop.is_some() => "; has stopped paying, so stop shipping on credit".to_owned(),
        (_, Some(date)) => format!("; broke a promise for {}", words::day_and_month(date)),
        _ if customers::trend(customer) == Some(Trend::Worsening) => "; paying later than before".to_owned(),
        _ if customers::is_chronic(customer) => "; chronic late payer".to_owned(),
        _ => String::new(),
    };
    Some(format!("{} overdue{remark}", words::days(f64::from(analysis.books().as_of - invoice.due))))
}
