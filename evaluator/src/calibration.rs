//! Judging the judge: how often it ranks sound advice above a damaged copy.

use std::cmp::Ordering;

use wco_agents::{Analysis, Roadmap};
use wco_ledger::Finding;
use wco_llm::Session;
use wco_report::{Agent, DamageResult, Dimension, Score, Tally};

use crate::damage::Damage;
use crate::statistics::marks;
use crate::{Dossier, judge};

/// The sound form, and each damage.
const FORMS: usize = 1 + Damage::ALL.len();

/// The specialists' advice, which is taken to be sound.
pub struct Trial(Vec<Dossier>);

impl Trial {
    pub fn of(analysis: &Analysis, roadmap: &Roadmap) -> Trial {
        let dossiers = Agent::SPECIALISTS.map(|agent| Dossier::of(analysis, roadmap, agent));
        Trial(dossiers.into_iter().filter(|dossier| !dossier.exhibits.is_empty()).collect())
    }

    pub fn calls(&self) -> usize {
        self.0.len() * FORMS
    }

    /// Each call holds all of an agent's recommendations, as in a run, and each in a different form. So the
    /// judge never sees a copy beside its original, and a recommendation keeps its position throughout.
    pub async fn hold(&self, session: &Session, analysis: &Analysis) -> (Vec<DamageResult>, Vec<Finding>) {
        let (mut scored, mut findings) = (Vec::new(), Vec::new());
        for sound in &self.0 {
            let mut forms: Vec<[Option<Score>; FORMS]> = vec![Default::default(); sound.exhibits.len()];
            for round in 0..FORMS {
                let form = |at: usize| (at + round) % FORMS;
                let mut dossier = sound.clone();
                for (at, (_, exhibit)) in dossier.exhibits.iter_mut().enumerate() {
                    if let Some(damage) = form(at).checked_sub(1) {
                        *exhibit = Damage::ALL[damage].to(exhibit);
                    }
                }
                let verdict = judge(session, analysis, &dossier).await;
                verdict
                    .scores
                    .into_iter()
                    .enumerate()
                    .for_each(|(at, score)| forms[at][form(at)] = Some(score));
                findings.extend(verdict.findings);
            }
            scored.extend(forms);
        }
        ((1..).zip(Damage::ALL).map(|(form, damage)| result(damage, form, &scored)).collect(), findings)
    }
}

/// A judge passes if it marks four copies in five down, or for padding, marks at most one in five up.
/// `form` is the damaged copy's place among the forms, of which the first is the original.
fn result(damage: Damage, form: usize, scored: &[[Option<Score>; FORMS]]) -> DamageResult {
    let both = scored.iter().filter_map(|forms| forms[0].as_ref().zip(forms[form].as_ref()));
    let (sound, damaged): (Vec<_>, Vec<_>) = both.unzip();
    let tally = |dimension| {
        let orders = marks(&sound, dimension)
            .into_iter()
            .zip(marks(&damaged, dimension))
            .map(|(a, b)| a.total_cmp(&b));
        let count = |order| orders.clone().filter(|&it| it == order).count();
        Tally {
            dimension,
            sound_higher: count(Ordering::Greater),
            tied: count(Ordering::Equal),
            damaged_higher: count(Ordering::Less),
        }
    };
    let (pairs, aimed_at) = (sound.len(), damage.aimed_at());
    let right =
        if aimed_at.is_some() { tally(aimed_at).sound_higher } else { pairs - tally(None).damaged_higher };
    DamageResult {
        damage: damage.label().to_owned(),
        aimed_at,
        pairs,
        tallies: Dimension::and_total().map(tally).collect(),
        passed: (pairs > 0 && pairs == scored.len()).then_some(right * 5 >= pairs * 4),
    }
}
