//! The parties, documents or items that a lever touches.

use foldhash::HashMap;
use wco_ledger::{Date, DocumentId, Fact, Id, Ledger, Money, OrderId, PartyId, RowFilter, Side, Value};
use wco_report::{WorkItem, Worklist};

use super::tuning::LeverId;
use crate::analysis::Analysis;
use crate::text::Subject;

/// Advice names this many; the worklist has the rest.
const NAMED: usize = 3;

#[derive(Clone, Debug)]
pub(crate) enum Note {
    Written(String),
    /// Worded only if it is listed, since a ledger may have a million of them.
    OfDocument(fn(&Analysis, DocumentId) -> Option<String>),
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub subject: Subject,
    pub document: Option<DocumentId>,
    pub order: Option<OrderId>,
    pub amount: Money,
    /// Of the entries that it is the sum of. Only one that is not listed stands for several.
    pub count: usize,
    pub note: Note,
    /// The day on which to pay or to take delivery.
    pub date: Option<Date>,
    pub moved_from: Option<Date>,
    /// Terms in days or a reorder point in units: as it is, if that is known, and as it should be.
    pub setting: Option<(Option<f64>, f64)>,
    /// It comes before larger ones.
    pub is_urgent: bool,
}

/// What is kept of a target that no worklist has room for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub subject: Subject,
    pub document: Option<DocumentId>,
    pub amount: Money,
    pub count: usize,
}

impl Target {
    pub fn entry(&self) -> Entry {
        Entry { subject: self.subject, document: self.document, amount: self.amount, count: self.count }
    }

    pub fn new(subject: Subject, amount: Money, note: String) -> Target {
        Target {
            subject,
            document: None,
            order: None,
            amount,
            count: 1,
            note: Note::Written(note),
            date: None,
            moved_from: None,
            setting: None,
            is_urgent: false,
        }
    }

    pub fn party(side: Side, party: PartyId, amount: Money, note: String) -> Target {
        Target::new(Subject::Party(side, party), amount, note)
    }

    pub fn new_terms(side: Side, party: PartyId, amount: Money, [now, new]: [i32; 2], from: Date) -> Target {
        let note = format!("from {now} to {}", wco_ledger::words::days(new.into()));
        Target {
            setting: Some((Some(now.into()), new.into())),
            date: Some(from),
            ..Target::party(side, party, amount, note)
        }
    }

    pub fn document(
        side: Side,
        ledger: &Ledger,
        document: DocumentId,
        amount: Money,
        note: String,
    ) -> Target {
        Target {
            document: Some(document),
            ..Target::party(side, ledger.document(document).party, amount, note)
        }
    }

    pub fn note(&self, analysis: &Analysis) -> String {
        match &self.note {
            Note::Written(text) => text.clone(),
            Note::OfDocument(word) => self.document.and_then(|id| word(analysis, id)).unwrap_or_default(),
        }
    }

    pub fn parties(targets: &[Target]) -> Vec<PartyId> {
        targets.iter().filter_map(|target| target.subject.party()).collect()
    }
}

/// The subjects with the largest totals, and how many there are in all. A tie goes to the one listed first.
pub(crate) fn largest(targets: &[Target]) -> (Vec<(Subject, Money)>, usize) {
    let mut totals: HashMap<Subject, (Money, usize)> = HashMap::default();
    for (at, target) in targets.iter().enumerate() {
        totals.entry(target.subject).or_insert((Money::ZERO, at)).0 += target.amount;
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    let count = totals.len();
    let order = |&(_, (total, first)): &(Subject, (Money, usize))| (!targets[first].is_urgent, -total, first);
    if totals.len() > NAMED {
        totals.select_nth_unstable_by_key(NAMED, order);
        totals.truncate(NAMED);
    }
    totals.sort_unstable_by_key(order);
    (totals.into_iter().map(|(subject, (total, _))| (subject, total)).collect(), count)
}

/// As a worklist has it.
fn name(analysis: &Analysis, subject: Subject) -> String {
    match subject {
        Subject::Party(..) | Subject::Payment(_) => analysis.aliases.key(subject).to_owned(),
        Subject::Item(_) => analysis.aliases.name(subject),
    }
}

/// Lists the first `limit`.
pub(crate) fn worklist(analysis: &Analysis, measure: &str, targets: &[Target], limit: usize) -> Worklist {
    let books = analysis.books();
    let item = |target: &Target| {
        let order = target.order.map(|order| &books.orders[order.index()]);
        let (document, sku, origin) = match (target.subject, order) {
            (_, Some(order)) => (Some(order.number.clone()), order.sku.clone(), Some(order.origin)),
            (Subject::Party(side, _), None) => {
                let document =
                    books.ledger(side).zip(target.document).map(|(ledger, id)| ledger.document(id));
                (document.map(|it| it.number.to_string()), None, document.map(|it| it.origin))
            }
            (Subject::Payment(_), None) => (None, None, None),
            (Subject::Item(item), None) => {
                let item = books.stock.as_ref().map(|stock| stock.item(item));
                (None, item.map(|it| it.sku.to_string()), item.map(|it| it.origin))
            }
        };
        WorkItem {
            name: name(analysis, target.subject),
            document,
            amount: target.amount,
            note: target.note(analysis),
            place: origin.map(|origin| books.place(origin)),
            sku,
            date: target.date,
            moved_from: target.moved_from,
            now: target.setting.and_then(|(now, _)| now),
            new: target.setting.map(|(_, new)| new),
        }
    };
    Worklist {
        measure: measure.to_owned(),
        count: targets.iter().map(|target| target.count).sum(),
        total: targets.iter().map(|target| target.amount).sum(),
        items: targets.iter().take(limit).map(item).collect(),
    }
}

/// The worklist's count and total, and the totals of its `largest` subjects. Ids are relative to the lever.
pub(super) fn facts(
    analysis: &Analysis,
    lever: &LeverId,
    list: &Worklist,
    largest: &[(Subject, Money)],
) -> Vec<Fact> {
    if list.count == 0 {
        return Vec::new();
    }
    let rows = |name| RowFilter::Worklist { lever: lever.to_string(), name };
    let whole = [
        Fact::new("count", "Entries on the worklist", Value::Count(list.count), "A count"),
        Fact::new(
            "total",
            format!("{}: total", list.measure),
            Value::Money(list.total),
            "The sum of the worklist",
        ),
    ];
    let part = |&(subject, amount): &(Subject, Money)| {
        let label = format!("{}: {}", list.measure, analysis.aliases.alias(subject));
        Fact::new(
            analysis.aliases.code(subject),
            label,
            Value::Money(amount),
            "The sum of its entries on the worklist",
        )
        .from_rows(rows(Some(name(analysis, subject))))
    };
    whole.map(|fact| fact.from_rows(rows(None))).into_iter().chain(largest.iter().map(part)).collect()
}

/// Puts those of the `largest` subjects first, and keeps the order of the rest.
pub(super) fn bring_forward(targets: &mut Vec<Target>, largest: &[(Subject, Money)]) {
    let place = |target: &Target| largest.iter().position(|&(it, _)| it == target.subject);
    let mut first: Vec<_> = targets.extract_if(.., |it| place(it).is_some()).collect();
    first.sort_by_key(place);
    targets.splice(..0, first);
}
