//! People's adjustments to the steps, matched to these books.

use std::collections::BTreeMap;

use wco_ledger::{
    About, Adjusting, Adjustment, Books, Finding, FindingCode, Id, ItemId, OwnAssumptions, Side,
};

use crate::text::Subject;

/// By each step's key, in the order in which they were made. None is left out.
#[derive(Debug, Default)]
pub(crate) struct Adjusted(BTreeMap<String, Vec<(Subject, Option<OwnAssumptions>)>>);

impl Adjusted {
    pub fn of(books: &Books) -> Adjusted {
        let mut adjusted = Adjusted::default();
        for adjustment in &books.adjustments {
            let (step, own) = match &adjustment.change {
                Adjusting::LeaveOut { step } => (step, None),
                Adjusting::Assume { step, own } => {
                    (step, Some(*own).filter(|it| it.take_up != Some(wco_ledger::Share::NONE)))
                }
                Adjusting::Mark { .. } | Adjusting::Kind { .. } => continue,
            };
            let Some(subject) = subject(books, adjustment) else { continue };
            let all = adjusted.0.entry(step.clone()).or_default();
            all.retain(|&(other, _)| other != subject);
            all.push((subject, own));
        }
        adjusted
    }

    pub fn on(&self, step: &str) -> &[(Subject, Option<OwnAssumptions>)] {
        self.0.get(step).map_or(&[], Vec::as_slice)
    }

    pub fn touches(&self, step: &str, subject: Subject) -> bool {
        self.on(step).iter().any(|&(it, _)| it == subject)
    }
}

fn subject(books: &Books, adjustment: &Adjustment) -> Option<Subject> {
    let party = |side| Some(Subject::Party(side, books.ledger(side)?.parties.find(&adjustment.name)?));
    let item = |is_meant: &dyn Fn(&wco_ledger::Item) -> bool| {
        Some(Subject::Item(ItemId::at(books.stock.as_ref()?.items.iter().position(is_meant)?)))
    };
    match adjustment.about {
        About::Customer => party(Side::Receivable),
        About::Supplier => party(Side::Payable),
        About::Item => item(&|it| it.sku == adjustment.name),
        About::Category => item(&|it| it.category == adjustment.name),
    }
}

/// A party that is renamed would otherwise come back into a step unnoticed.
pub(crate) fn findings(books: &Books) -> Vec<Finding> {
    let unmatched = books.adjustments.iter().filter(|it| subject(books, it).is_none());
    let finding = |it: &Adjustment| {
        let message = format!(
            "These books have no {} “{}”, so what {} said of it ({}) has no effect. If it was renamed, say it again \
             under the new name.",
            it.about.noun(),
            it.name,
            it.by,
            it.words()
        );
        Finding::info(FindingCode::AdjustmentUnmatched, message)
    };
    unmatched.map(finding).collect()
}
