//! The chance that a claim is paid in a week, given that it was open until then: a logistic regression
//! over lookup tables, with a ridge that pulls each party toward the pool.

use std::sync::Arc;

use super::features::{Cell, Rows, Shrinkage, TABLES, cells};
use super::parties::Parties;
use super::{Chances, Claim, Weeks};
use crate::WEEKS;

/// For a first fit. After that, one pass is enough to take in another week.
const FIRST_PASSES: usize = 6;
/// In log odds. A full Newton step overshoots where the chance is near nought or one.
const LONGEST_STEP: f32 = 1.5;
/// A larger table would no longer fit the processor's cache.
const MOST_CELLS_IN_LANES: usize = 512;
const NEGLIGIBLE: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    party_ridge: f32,
    detail_ridge: f32,
    drift_ridge: f32,
    /// The weeks in which old evidence loses half its weight.
    half_life: f32,
}

impl Tuning {
    /// For large parties with fixed payment runs, for parties whose habits drift, and for small, noisy ledgers.
    pub const ALL: [Tuning; 3] = [
        Tuning { party_ridge: 2.0, detail_ridge: 20.0, drift_ridge: 20.0, half_life: f32::INFINITY },
        Tuning { party_ridge: 30.0, detail_ridge: 20.0, drift_ridge: 1.0, half_life: 120.0 / 7.0 },
        Tuning { party_ridge: 30.0, detail_ridge: 200.0, drift_ridge: 200.0, half_life: 120.0 / 7.0 },
    ];
}

#[derive(Clone, Debug)]
pub(super) struct Hazard {
    pub tuning: Tuning,
    parties: Arc<Parties>,
    /// Log odds, which add up.
    tables: [Vec<f32>; TABLES.len()],
}

/// A model, and its odds on each row that it has taken in.
pub(super) struct Fit<'a> {
    pub model: Hazard,
    rows: &'a Rows,
    odds: Vec<f32>,
}

impl Hazard {
    pub fn fitted(tuning: Tuning, rows: &Rows) -> Hazard {
        let mut fit = Fit::new(tuning, rows);
        fit.take(rows.week.len(), 0);
        fit.model
    }

    pub fn chances(&self, claim: &Claim, weeks: &Weeks, from: i32) -> Chances {
        let mut chances = [0.0; WEEKS];
        blend([(1.0, self)].into_iter(), claim, weeks, from, &mut chances);
        claim.defer_to_due_date(&mut chances, weeks, from);
        chances
    }
}

/// Adds to `chances`, which start at the week `from`, by weighted models that were fitted to the same rows. A claim that
/// is issued later is paid no sooner.
pub(super) fn blend<'a>(
    models: impl Iterator<Item = (f64, &'a Hazard)> + Clone,
    claim: &Claim,
    weeks: &Weeks,
    from: i32,
    chances: &mut [f64],
) {
    let mut unpaid = [0.0; Tuning::ALL.len()];
    let Some((_, Hazard { parties, .. })) = models.clone().next() else { return };
    let known = parties.known(claim, from);
    unpaid.iter_mut().zip(models.clone()).for_each(|(unpaid, (weight, _))| *unpaid = weight);
    let issued = weeks.of(claim.issued.max(known.claim.issued)) + parties.unseen_weeks;
    for (chance, week) in chances.iter_mut().zip(from..).filter(|&(_, week)| week >= issued) {
        let cells = cells(&known, weeks, week);
        for (unpaid, (_, model)) in unpaid.iter_mut().zip(models.clone()) {
            let log_odds: f32 = model.tables.iter().zip(cells).map(|(table, cell)| table[cell.index()]).sum();
            let paid = *unpaid / (1.0 + f64::from((-log_odds).exp()));
            *chance += paid;
            *unpaid -= paid;
        }
        if unpaid.iter().sum::<f64>() < NEGLIGIBLE {
            break;
        }
    }
}

impl<'a> Fit<'a> {
    pub fn new(tuning: Tuning, rows: &'a Rows) -> Fit<'a> {
        let copies =
            |shrinkage| if shrinkage == Shrinkage::Party { rows.parties.shared_slot as usize + 1 } else { 1 };
        let tables = TABLES.map(|(cells, shrinkage)| vec![0.0; cells as usize * copies(shrinkage)]);
        Fit { model: Hazard { tuning, parties: rows.parties.clone(), tables }, rows, odds: Vec::new() }
    }

    /// Fits the first `count` rows as of the week `now`, starting from what it has learned of fewer.
    pub fn take(&mut self, count: usize, now: i32) {
        let rows = self.rows;
        let model = &self.model;
        let passes = if self.odds.is_empty() { FIRST_PASSES } else { 1 };
        let log_odds = |row: usize| {
            model.tables.iter().zip(&rows.cells).map(|(table, cells)| table[cells[row].index()]).sum::<f32>()
        };
        let known = self.odds.len();
        self.odds.extend((known..count).map(|row| log_odds(row).exp()));

        // Weeks are far fewer than rows, so each week's factor is worked out once.
        let oldest = rows.week[..count].iter().map(|week| now - week).max().unwrap_or(0);
        let fading: Vec<_> = (0..=oldest).map(|age| (-age as f32 / model.tuning.half_life).exp2()).collect();
        let faded = |(weight, week): (&f32, &i32)| {
            usize::try_from(now - week).map_or(0.0, |age| weight * fading[age])
        };
        let weights: Vec<_> = rows.weight[..count].iter().zip(&rows.week).map(faded).collect();
        for _ in 0..passes {
            (0..TABLES.len()).for_each(|table| self.step(table, &weights));
        }
    }

    /// One Newton step for every cell of one table. Odds multiply, so no row needs an exponential.
    fn step(&mut self, table: usize, weights: &[f32]) {
        let values = &mut self.model.tables[table];
        let cells = &self.rows.cells[table];
        let ridge = match TABLES[table].1 {
            Shrinkage::Light => 1.0,
            Shrinkage::Heavy => self.model.tuning.detail_ridge,
            Shrinkage::Drift => self.model.tuning.drift_ridge,
            Shrinkage::Shared => 600.0,
            Shrinkage::Party => self.model.tuning.party_ridge,
        };
        let sums = match values.len() {
            ..=MOST_CELLS_IN_LANES => slopes::<4>(values.len(), cells, &self.odds, &self.rows.paid, weights),
            _ => slopes::<1>(values.len(), cells, &self.odds, &self.rows.paid, weights),
        };
        let factor = |(value, [slope, curvature]): (&mut f32, [f32; 2])| {
            let step = ((slope - ridge * *value) / (curvature + ridge)).clamp(-LONGEST_STEP, LONGEST_STEP);
            *value += step;
            if step == 0.0 { 1.0 } else { step.exp() }
        };
        let factors: Vec<_> = values.iter_mut().zip(sums).map(factor).collect();
        self.odds.iter_mut().zip(cells).for_each(|(odds, &cell)| *odds *= factors[cell.index()]);
    }
}

/// Each cell's slope and curvature. Neighbouring rows often share a cell, so they are summed in `LANES` turns, and
/// none waits for the last one's sum.
fn slopes<const LANES: usize>(
    count: usize,
    cells: &[Cell],
    odds: &[f32],
    paid: &[f32],
    weights: &[f32],
) -> Vec<[f32; 2]> {
    const BLOCK: usize = 256;
    let mut sums = vec![[0.0_f32; 2]; count * LANES];
    let mut terms = [[0.0_f32; 2]; BLOCK];
    let blocks =
        cells.chunks(BLOCK).zip(odds.chunks(BLOCK)).zip(paid.chunks(BLOCK)).zip(weights.chunks(BLOCK));
    for (((cells, odds), paid), weights) in blocks {
        // Apart from the sums, several rows are divided at once.
        for (((term, odds), paid), weight) in terms.iter_mut().zip(odds).zip(paid).zip(weights) {
            let unpaid = 1.0 / (1.0 + odds);
            *term = [weight * (paid - 1.0 + unpaid), weight * unpaid * (1.0 - unpaid)];
        }
        for (row, (cell, term)) in cells.iter().zip(&terms[..odds.len()]).enumerate() {
            let sum = &mut sums[cell.index() * LANES + row % LANES];
            *sum = [sum[0] + term[0], sum[1] + term[1]];
        }
    }
    if LANES == 1 {
        return sums;
    }
    sums.chunks(LANES)
        .map(|lanes| lanes.iter().fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]))
        .collect()
}
