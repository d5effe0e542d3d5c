//! Rejected advice returns only when something has changed, and an acceptance lasts as long.

use rust_decimal::dec;
use wco_ledger::{Finding, FindingCode, words};
use wco_report::{Extent, Outcome, State};

use super::Lever;
use crate::analysis::Analysis;

impl Analysis {
    /// The lever with what was last decided on it; or, if that was to reject it as it still is, why it is left out.
    pub(crate) fn admit(&self, lever: Lever) -> Result<Lever, Finding> {
        let ruling = self.memory.rulings.iter().find(|ruling| ruling.key == lever.key());
        let Some(ruling) = ruling.filter(|it| it.outcome != Outcome::Reopened) else {
            return Ok(lever);
        };
        let why = if ruling.reason.is_empty() { String::new() } else { format!(": “{}”", ruling.reason) };
        let decided =
            format!("{} by {} on {}{why}.", ruling.outcome.label(), ruling.by, words::date(ruling.day()));
        let mut changes = self.changes(&ruling.extent, &lever.extent);
        let mut ruling = ruling.clone();
        // Only a full analysis asks for a decision again.
        if let Some(current) = &self.current {
            match current.recommendations.iter().find(|it| it.key == ruling.key) {
                Some(open) if !matches!(open.state, State::Locked | State::Rejected) => {
                    return Ok(Lever { earlier: open.earlier.clone(), accepted: None, ..lever });
                }
                _ => (changes, ruling.extent.covered) = (Vec::new(), None),
            }
        }
        match (ruling.outcome == Outcome::Accepted, changes.is_empty()) {
            (true, true) => Ok(Lever { earlier: Some(decided), accepted: Some(ruling), ..lever }),
            (true, false) => Ok(Lever {
                earlier: Some(format!(
                    "{decided} It needs accepting again because {}.",
                    words::list(&changes)
                )),
                ..lever
            }),
            (false, false) => Ok(Lever {
                earlier: Some(format!("{decided} It is back because {}.", words::list(&changes))),
                ..lever
            }),
            (false, true) => {
                let title = self.aliases.reveal(&lever.title.fill(&lever.facts().into(), self.currency()));
                let message = format!("Left out, since little has changed: {title}. {decided}");
                Err(Finding::info(FindingCode::AdviceRejected, message))
            }
        }
    }

    pub(crate) fn has_rejected(&self, lever: &Lever) -> bool {
        self.memory.rulings.iter().any(|it| it.key == lever.key() && it.outcome == Outcome::Rejected)
    }

    fn changes(&self, then: &Extent, now: &Extent) -> Vec<String> {
        let money = |amount| words::money(amount, self.currency());
        let has_moved = (now.stake - then.stake).abs().decimal() > then.stake.abs() * dec!(0.25);
        let new_lead =
            now.lead.as_deref().filter(|_| now.lead != then.lead).and_then(|code| self.aliases.subject(code));
        let changes = [
            has_moved.then(|| {
                format!(
                    "the amount that it concerns has gone from {} to {}",
                    money(then.stake),
                    money(now.stake)
                )
            }),
            new_lead.map(|subject| format!("it now starts with {}", self.aliases.name(subject))),
            (now.is_cash_short && !then.is_cash_short).then(|| "cash now falls under the minimum".to_owned()),
        ];
        changes.into_iter().flatten().collect()
    }
}
