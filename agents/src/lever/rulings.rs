//! Rejected advice returns only when something has changed, and an acceptance lasts as long.

use rust_decimal::dec;
use wco_ledger::{Finding, FindingCode, words};
use wco_report::{Extent, Outcome};

use super::Lever;
use crate::analysis::Analysis;

impl Analysis {
    /// The lever with what was last decided on it; or, if that was to reject it as it still is, why it is left out.
    pub(crate) fn admit(&self, lever: Lever) -> Result<Lever, Finding> {
        let Some(ruling) = self.memory.rulings.iter().find(|ruling| ruling.key == lever.key()) else {
            return Ok(lever);
        };
        let why = if ruling.reason.is_empty() { String::new() } else { format!(": “{}”", ruling.reason) };
        let decided =
            format!("{} by {} on {}{why}.", ruling.outcome.label(), ruling.by, words::date(ruling.day()));
        let changes = self.changes(&ruling.extent, &lever.extent);
        match (ruling.outcome, changes.is_empty()) {
            (Outcome::Accepted, true) => {
                Ok(Lever { earlier: Some(decided), accepted: Some(ruling.clone()), ..lever })
            }
            (Outcome::Accepted, false) => Ok(Lever {
                earlier: Some(format!(
                    "{decided} It needs accepting again because {}.",
                    words::list(&changes)
                )),
                ..lever
            }),
            (Outcome::Rejected, false) => Ok(Lever {
                earlier: Some(format!("{decided} It is back because {}.", words::list(&changes))),
                ..lever
            }),
            (Outcome::Rejected, true) => {
                let title = self.aliases.reveal(&lever.title.fill(&lever.facts().into(), self.currency()));
                let message = format!(
                    "Left out, since little has changed: {title}. {decided} To have it back, run `wco roadmap accept {}`.",
                    ruling.recommendation
                );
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
