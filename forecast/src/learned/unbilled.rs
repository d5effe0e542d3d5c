//! Business not yet invoiced, timed as recent invoices would be if they were issued again.

use wco_ledger::Date;

use super::record::Record;
use super::{Chances, Claim, Weeks};
use crate::history::one_off_ceiling;
use crate::spread::Sampling;
use crate::{DAYS, WEEKS};

pub(super) const REPLAY_SAMPLE: usize = 60;
const RECENT_DAYS: i32 = 182;
/// Terms that differ by no more than this are the same ones, on months of different lengths.
const SAME_TERMS_DAYS: i32 = 3;

/// Recent invoices, drawn by amount, so that each stands for the same share of the business.
#[derive(Clone, Debug)]
pub(crate) struct InvoiceSample {
    claims: Vec<Claim>,
}

/// The last 26 weeks' claims as they would be issued again, in the order of their parties.
pub(super) fn recent(record: &Record, today: Date) -> Vec<Claim> {
    let mut recent = Vec::new();
    for observations in record.by_party() {
        let first = recent.len();
        let own = observations.iter().filter(|seen| (0..RECENT_DAYS).contains(&(today - seen.issued)));
        recent.extend(own.map(|seen| seen.claim()));
        move_to_new_terms(&mut recent[first..]);
    }
    let ceiling = one_off_ceiling(recent.iter().map(|claim| claim.amount));
    recent.iter_mut().for_each(|claim| claim.amount = claim.amount.min(ceiling));
    recent.shrink_to_fit();
    recent
}

/// How much future business varies by chance, if it comes in invoices like the `recent` ones.
pub(super) fn sampling(recent: &[Claim], today: Date) -> Sampling {
    let total: f64 = recent.iter().map(|claim| claim.amount).sum();
    let size = recent.iter().map(|claim| claim.amount * claim.amount / total).sum();
    let in_run_rate = recent.iter().filter(|claim| today - claim.issued < DAYS as i32);
    Sampling::new(size, in_run_rate.map(|claim| claim.amount).fold(0.0, |sum, amount| sum + amount))
}

impl InvoiceSample {
    pub(super) fn of(recent: &[Claim], size: usize) -> InvoiceSample {
        let total: f64 = recent.iter().map(|claim| claim.amount).sum();
        let mut claims = Vec::new();
        let mut so_far = 0.0;
        for claim in recent {
            so_far += claim.amount;
            claims.resize(((so_far / total * size as f64).round() as usize).max(claims.len()), *claim);
        }
        InvoiceSample { claims }
    }

    /// What is paid in each of the 13 weeks from `from`, of what is invoiced in each. An invoice keeps its
    /// party, terms, size and weekday.
    pub(super) fn paid(
        &self,
        invoiced: &[f64; WEEKS],
        weeks: &Weeks,
        from: i32,
        chances: impl Fn(&Claim) -> Chances,
    ) -> [f64; WEEKS] {
        let mut paid = [0.0; WEEKS];
        for (amount, week) in invoiced.iter().zip(from..).filter(|&(&amount, _)| amount > 0.0) {
            for claim in &self.claims {
                let later = 7 * (week - weeks.of(claim.issued));
                let again = Claim { issued: claim.issued + later, due: claim.due + later, ..*claim };
                paid.iter_mut()
                    .zip(chances(&again))
                    .for_each(|(paid, chance)| *paid += chance * amount / self.claims.len() as f64);
            }
        }
        paid
    }
}

/// If one party's latest invoices, two or more, are on terms that none before them had, later ones will be too.
fn move_to_new_terms(claims: &mut [Claim]) {
    let Some(terms) = claims.iter().max_by_key(|claim| claim.issued).map(Claim::terms) else { return };
    let is_new = |claim: &&Claim| (claim.terms() - terms).abs() <= SAME_TERMS_DAYS;
    let last_old = claims.iter().filter(|claim| !is_new(claim)).map(|claim| claim.issued).max();
    let new = || claims.iter().filter(is_new);
    if last_old.is_some_and(|day| new().all(|claim| claim.issued > day)) && new().count() >= 2 {
        claims.iter_mut().for_each(|claim| claim.due = claim.issued + terms);
    }
}
