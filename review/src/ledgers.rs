//! The variance on one ledger: each document that was open, and the business since.

use foldhash::HashMap;
use wco_ledger::{Line, Money, Side, words};
use wco_report::{ExpectedFlows, VarianceLine, flows_by_document};

use crate::Period;
use crate::settlements::{Key, Settlement, Settlements};
use crate::variance::{Entry, Flows};

/// Credits, write-offs and exchange rates are permanent, as far as they touch the period's cash. The rest is timing.
pub(crate) fn open_documents<'a>(
    period: &Period<'a>,
    side: Side,
    settled: &mut Settlements<'a>,
) -> Vec<Entry> {
    let (mut forecasts, mut credits) = (forecasts(period, side, settled), settled.new_credits.clone());
    let was_open = settled.documents.iter().filter(|(_, it)| !it.opening.is_zero());
    let entry = |(key, it): (&Key<'a>, &Settlement)| {
        let forecast = forecasts.remove(key).unwrap_or_default();
        let (expected, paid) = (side.cash(forecast.iter().map(|it| it.1).sum()), it.paid());
        let credit = credits.entry(key.party).or_default();
        let credited =
            (*credit).min(it.closing).min(expected - paid - it.lost - it.posted_late).max(Money::ZERO);
        *credit -= credited;
        let exchange = it.revalued * paid.share_of(paid + it.closing).unwrap_or_default();
        let lost = it.lost + it.posted_late + credited + period.now().currency().round(exchange);
        Entry {
            line: VarianceLine::of(Line::open(side)),
            side: Some(side),
            name: settled.parties.name(key.party).to_owned(),
            document: key.number.to_owned(),
            permanent: -side.cash(lost.min(expected.max(Money::ZERO)).max(-paid.max(Money::ZERO))),
            note: note(period, it, credited, expected),
            forecast,
            actual: cash(side, it),
        }
    };
    was_open.map(entry).collect()
}

fn forecasts<'a>(period: &Period<'a>, side: Side, settled: &mut Settlements<'a>) -> HashMap<Key<'a>, Flows> {
    let mut forecasts = HashMap::<_, Flows>::default();
    let Some(ledger) = period.then().ledger(side) else { return forecasts };
    for (id, flows) in flows_by_document(side, ledger, period.flows) {
        forecasts.entry(settled.key(ledger, ledger.document(id))).or_default().extend(period.within(flows));
    }
    forecasts
}

fn cash(side: Side, it: &Settlement) -> Flows {
    it.cash.iter().map(|&(date, amount)| (date, side.cash(amount))).collect()
}

fn note(period: &Period<'_>, it: &Settlement, credited: Money, expected: Money) -> String {
    let (money, lost) = (|amount| words::money(amount, period.now().currency()), it.lost + credited);
    let parts = [
        it.is_inferred.then(|| "taken as paid, since less is open".to_owned()),
        it.posted_late
            .is_positive()
            .then(|| format!("{} was paid before the forecast, and posted since", money(it.posted_late))),
        lost.is_positive().then(|| format!("{} credited, written off or cancelled", money(lost))),
        lost.is_negative().then(|| format!("{} added to it", money(-lost))),
        (!it.revalued.is_zero()).then(|| "its exchange rate moved".to_owned()),
        (it.closing > credited).then(|| format!("{} still open", money(it.closing - credited))),
        (it.paid() > expected && lost.is_zero()).then(|| "sooner than forecast".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// A shortfall is timing as far as new documents are still open, and an excess as far as it was forecast for later.
/// `from_bank` stands in where there is no ledger.
pub(crate) fn new_business(
    period: &Period<'_>,
    side: Side,
    settled: Option<&Settlements<'_>>,
    from_bank: Flows,
) -> Vec<Entry> {
    let (line, expected) =
        (Line::future(side), || period.flows.iter().filter(|it| it.line == Line::future(side)));
    let base = Entry::new(VarianceLine::of(line), Some(side), "");
    let (mut entries, mut open) = (Vec::new(), Money::ZERO);
    for (all, (key, it)) in settled.iter().flat_map(|all| all.documents.iter().map(move |it| (all, it))) {
        if it.opening.is_zero() {
            let (name, document) = (all.parties.name(key.party).to_owned(), key.number.to_owned());
            entries.push(Entry {
                name,
                document,
                actual: cash(side, it),
                note: "new since the forecast".to_owned(),
                ..base.clone()
            });
            open += it.closing;
        }
    }
    entries.push(Entry { name: "By the bank's lines".to_owned(), actual: from_bank, ..base.clone() });
    let forecast: Flows = expected().flat_map(|it| period.within(it)).collect();
    let total = |flows: &Flows| side.cash(flows.iter().map(|it| it.1).sum());
    let excess = entries.iter().map(|it| total(&it.actual)).sum::<Money>() - total(&forecast);
    let later = side.cash(expected().flat_map(|it: &ExpectedFlows| &it.flows).map(|it| it.1).sum())
        - total(&forecast);
    let timing = excess.min(later.max(Money::ZERO)).max(-open.max(Money::ZERO));
    let note = format!("{} of new documents is still open", words::money(open, period.now().currency()));
    entries.push(Entry {
        name: "Orders and estimate".to_owned(),
        forecast,
        permanent: side.cash(excess - timing),
        note,
        ..base
    });
    entries
}
