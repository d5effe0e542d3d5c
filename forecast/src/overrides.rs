//! Sets what people know against one day's books, and turns what is in force into edits.

use std::collections::HashMap;

use wco_ledger::{
    Action, Books, Category, Document, DocumentId, DocumentName, Edit, Finding, FindingCode, Id, Knowledge,
    Ledger, ManualLine, Money, OnDocument, Overridden, Override, PartyId, Side, Standing, words,
};

use crate::schedule::settled::is_on_a_statement;
use crate::{YEAR_DAYS, schedule};

/// One that has expired is still listed for this long.
const LISTED_DAYS: i32 = 28;
const NAMED: usize = 3;

/// `entries` are the oldest first. The newer word on a document replaces the older, but promises of parts add up.
pub fn apply_overrides(books: &mut Books, mut entries: Vec<Override>) {
    // A line stays until it is settled, and after a year no statement is likely to reach back to it.
    let listed_days =
        |entry: &Override| if entry.knowledge.document().is_some() { LISTED_DAYS } else { YEAR_DAYS };
    entries.retain(|entry| books.as_of - entry.until <= listed_days(entry));
    let found = documents_of(books, &entries);
    let mut listed = Vec::new();
    let mut in_force = Vec::new();
    for (at, (entry, documents)) in entries.iter().zip(&found).enumerate() {
        let side = |it: &Override| it.knowledge.document().map(|name| name.side);
        let is_on_it = |(other, theirs): &(&Override, &Vec<DocumentId>)| {
            !documents.is_empty() && side(other) == side(entry) && *theirs == documents
        };
        let on_it = |from| entries.iter().zip(&found).skip(from).filter(is_on_it).map(|(it, _)| it);
        let is_replaced = on_it(at + 1).any(|later| replaces(&later.knowledge, &entry.knowledge));
        let ledger = entry.knowledge.document().and_then(|name| books.ledger(name.side));
        let open = ledger
            .filter(|_| !documents.is_empty())
            .map(|it| documents.iter().map(|&id| it.document(id).open).sum());
        let owed = open.map(|open| owed(entry, &on_it(0).collect::<Vec<_>>(), open));
        let standing = if is_replaced { Standing::Replaced } else { standing(entry, owed, books) };
        if standing > Standing::Waiting && books.as_of - entry.until > LISTED_DAYS {
            continue;
        }
        if matches!(standing, Standing::InForce | Standing::RolledForward) {
            in_force.extend(edits(books, entry, documents, owed.unwrap_or_default()));
        }
        listed.push(Overridden { entry: entry.clone(), standing, open });
    }
    listed.sort_by_key(|it| it.standing);
    books.findings.extend(findings(&listed, books));
    books.overrides = listed;
    books.edits = in_force;
}

/// Each entry's instalments, the earliest first, from one pass over each ledger.
fn documents_of(books: &Books, entries: &[Override]) -> Vec<Vec<DocumentId>> {
    let mut found = vec![Vec::new(); entries.len()];
    for (side, ledger) in Side::BOTH.into_iter().filter_map(|side| Some((side, books.ledger(side)?))) {
        let mut wanted: HashMap<(PartyId, &str), Vec<(usize, &DocumentName)>> = HashMap::new();
        for (at, name) in
            entries.iter().enumerate().filter_map(|(at, it)| Some((at, it.knowledge.document()?)))
        {
            if let Some(party) = ledger.parties.find(&name.party).filter(|_| name.side == side) {
                wanted.entry((party, &name.number)).or_default().push((at, name));
            }
        }
        let invoices = ledger
            .documents
            .iter()
            .enumerate()
            .filter(|(_, it)| !wanted.is_empty() && it.amount.is_positive());
        for (id, document) in invoices {
            for (at, name) in wanted.get(&(document.party, &document.number)).into_iter().flatten() {
                if is_in_entity(ledger, document, name) {
                    found[*at].push(DocumentId::at(id));
                    found[*at].sort_by_key(|&id| ledger.document(id).due);
                }
            }
        }
    }
    found
}

/// An export that has gained or lost its entity column still holds the same documents.
fn is_in_entity(ledger: &Ledger, document: &Document, name: &DocumentName) -> bool {
    document
        .entity
        .zip(name.entity.as_ref())
        .is_none_or(|(own, wanted)| ledger.entities.find(wanted) == Some(own))
}

/// With what was open when it was promised.
fn part(knowledge: &Knowledge) -> Option<(Money, Money)> {
    let Knowledge::Promise { document, amount: Some(part), .. } = knowledge else { return None };
    Some((*part, document.open))
}

/// A promise of a part leaves the other parts, and a dispute of the rest, as they are.
fn replaces(later: &Knowledge, earlier: &Knowledge) -> bool {
    part(later).is_none() || !(part(earlier).is_some() || matches!(earlier, Knowledge::Dispute { .. }))
}

/// What an entry still speaks for. Cash goes to the parts in the order of their days. `all` are those on its document.
fn owed(entry: &Override, all: &[&Override], open: Money) -> Money {
    let Some((own, open_then)) = part(&entry.knowledge) else { return open };
    let newest = all.iter().rposition(|it| part(&it.knowledge).is_none()).map_or(0, |at| at + 1);
    let order = |it: &Override| (it.knowledge.date(), it.id);
    let sooner =
        all[newest..].iter().filter(|it| order(it) < order(entry)).filter_map(|it| part(&it.knowledge));
    let before: Money =
        sooner.map(|(part, open)| (part - (open - open_then).max(Money::ZERO)).max(Money::ZERO)).sum();
    (own - (open_then - open - before).max(Money::ZERO)).min(open)
}

fn standing(entry: &Override, owed: Option<Money>, books: &Books) -> Standing {
    if let Knowledge::Line { name, amount, moved_from: Some(first), .. } = &entry.knowledge {
        if *first > books.as_of {
            return Standing::Waiting;
        } else if is_on_a_statement(books, name, *amount, *first) {
            return Standing::Done;
        }
    }
    let day = match &entry.knowledge {
        Knowledge::Line { date, category, .. } => {
            Some(schedule::paid_on(*date, Category::of(category.as_deref()), &books.settings.calendar))
        }
        on_document => on_document.date().map(|date| books.settings.calendar.on_or_after(date)),
    };
    let has_passed = day.is_some_and(|day| day <= books.as_of);
    let has_expired = entry.until.max(day.unwrap_or(entry.until)) < books.as_of;
    if let (Knowledge::Line { name, amount, date, .. }, Some(day)) =
        (&entry.knowledge, day.filter(|_| has_passed))
    {
        return match is_on_a_statement(books, name, *amount, day) {
            true => Standing::Done,
            false if entry.until < *date => Standing::Expired,
            false => Standing::RolledForward,
        };
    }
    match owed {
        Some(owed) if !owed.is_positive() => Standing::Done,
        Some(_) if has_passed => Standing::Broken,
        _ if has_expired => Standing::Expired,
        None if entry.knowledge.document().is_some() => Standing::Gone,
        _ => Standing::InForce,
    }
}

/// `documents` are its instalments, of which it speaks for `owed`. A promised part goes to the earliest.
fn edits(books: &Books, entry: &Override, documents: &[DocumentId], owed: Money) -> Vec<Edit> {
    let (name, date, is_promise) = match &entry.knowledge {
        Knowledge::Line { name, amount, date, category, .. } => {
            let source = format!("override {}", entry.id.short());
            let line = ManualLine {
                name: name.clone(),
                amount: *amount,
                category: category.clone(),
                source,
                line: 1,
            };
            let calendar = &books.settings.calendar;
            let has_passed =
                schedule::paid_on(*date, Category::of(category.as_deref()), calendar) <= books.as_of;
            return vec![Action::Line(line).starting(if has_passed {
                calendar.on_or_after(books.as_of + 1)
            } else {
                *date
            })];
        }
        Knowledge::Dispute { document } | Knowledge::Hold { document } => {
            let side = document.side;
            let effect = OnDocument::Withhold { until: entry.until };
            return vec![
                Action::Documents { side, documents: documents.to_vec(), effect }.starting(books.as_of + 1),
            ];
        }
        Knowledge::Promise { document, date, .. } => (document, *date, true),
        Knowledge::Expected { document, date } => (document, *date, false),
    };
    let date = crate::Horizon::stated_day(books, date).unwrap_or(date);
    let mut left = owed;
    let dated = |&id: &DocumentId| {
        let part =
            Some(left.min(books.ledger(name.side)?.document(id).open)).filter(|part| part.is_positive())?;
        left -= part;
        let effect = OnDocument::Date { part, is_promise };
        Some(Action::Documents { side: name.side, documents: vec![id], effect }.starting(date))
    };
    documents.iter().filter_map(dated).collect()
}

/// Credits are set against documents before any override, which then has nothing to move if they cover it.
pub(crate) fn without_effect(engine: &crate::Engine) -> Option<Finding> {
    let books = &engine.books;
    let mut numbers = Vec::new();
    for edit in &books.edits {
        if let Action::Documents { side, documents, .. } = &edit.action {
            let covered = documents.iter().filter(|&&id| engine.expected(*side, id).is_none());
            let covered = covered.filter_map(|&id| Some(books.ledger(*side)?.document(id)));
            numbers.extend(covered.filter(|it| it.open.is_positive()).map(|it| it.number.to_string()));
        }
    }
    numbers.dedup();
    let message = format!(
        "The overrides on {} move no cash, since the forecast sets open credits against all that is owed on them. If \
         those credits are for other documents, allocate them in the ledger.",
        words::list(&numbers)
    );
    (!numbers.is_empty()).then(|| Finding::warning(FindingCode::OverrideCovered, message))
}

fn findings(listed: &[Overridden], books: &Books) -> Vec<Finding> {
    let kinds = [
        (
            Standing::Broken,
            FindingCode::OverrideBroken,
            "These dates have passed unpaid, and the forecast ignores them",
            "Ask for new ones",
        ),
        (
            Standing::Gone,
            FindingCode::OverrideGone,
            "These overrides match no document in the books",
            "If they were paid, remove them",
        ),
        (
            Standing::RolledForward,
            FindingCode::LineRolledForward,
            "No statement shows these manual lines, so the forecast has them on its first business day",
            "Settle any that is paid or will not come",
        ),
    ];
    let finding = |(standing, code, what, advice)| {
        let all: Vec<_> = listed.iter().filter(|it| it.standing == standing).collect();
        let mut names: Vec<_> =
            all.iter().take(NAMED).map(|it| it.entry.knowledge.words(books.currency())).collect();
        names.extend((all.len() > NAMED).then(|| format!("{} more", all.len() - NAMED)));
        (!all.is_empty())
            .then(|| Finding::warning(code, format!("{what}. {}. {advice}.", words::list(&names))))
    };
    kinds.into_iter().filter_map(finding).collect()
}
