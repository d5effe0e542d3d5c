//! What the optimizer may choose from: each lever that has passed its tests, in the forms that it can take.

use wco_forecast::Plan;
use wco_ledger::{Money, Side};
use wco_report::Hold;

use crate::advice::Advice;
use crate::analysis::Analysis;
use crate::catalog::movable::MOVE_PAYMENTS;
use crate::catalog::payables::OPEN_DISCOUNTS;
use crate::governance;
use crate::lever::{Form, Lever, LeverKind, MONTH_DAYS, Tuning};
use crate::payables::BillPayment;
use crate::text::Subject;

#[derive(Clone)]
pub(super) struct Candidate {
    /// As it was advised first. Any others start later, or cover less.
    pub forms: Vec<Advice>,
    /// The discounts to choose among, if it is decided bill by bill.
    pub discounts: Vec<BillPayment>,
    /// No specialist advised it: alone it could not be afforded, or it is the cash-flow agent's own.
    pub is_extra: bool,
}

impl Candidate {
    /// In its one form.
    pub fn alone(mut advice: Advice) -> Candidate {
        if advice.is_contested() {
            advice.hold(Hold::Contested);
        }
        Candidate { forms: vec![advice], discounts: Vec::new(), is_extra: false }
    }

    pub fn advice(&self) -> &Advice {
        &self.forms[0]
    }

    pub fn is_open(&self) -> bool {
        self.advice().held_back.is_none() && !self.advice().lever.edits.is_empty()
    }

    pub fn is_by_bill(&self) -> bool {
        self.advice().lever.key() == OPEN_DISCOUNTS.key
    }

    pub fn hold(&mut self, hold: Hold) {
        self.forms[0].hold(hold);
    }
}

/// In the rules' order: a customer that has stopped paying, what does most for a low point under the minimum, and then what releases most.
pub(super) fn of(
    analysis: &Analysis,
    base: &Plan,
    spare: &[Money],
    mut advice: Vec<Advice>,
) -> Vec<Candidate> {
    let advised = advice.len();
    if advice.iter().all(|it| it.lever.key() != OPEN_DISCOUNTS.key) {
        advice.extend(all_discounts(analysis, base));
    }
    advice.extend(unadvised(&MOVE_PAYMENTS, analysis, base, &Form::default()));
    let is_tight = is_tight(analysis, spare, &advice);
    let candidate = |(at, advice): (usize, Advice)| {
        let mut candidate = Candidate { forms: vec![advice], discounts: Vec::new(), is_extra: at >= advised };
        if candidate.advice().is_contested() {
            candidate.hold(Hold::Contested);
        } else if candidate.is_by_bill() {
            let lever = &candidate.advice().lever;
            let is_narrow = lever.form.tuning == Tuning::LargestOnly;
            let is_meant = |it: &&BillPayment| {
                let supplier =
                    analysis.books().payables.as_ref().map(|ledger| ledger.document(it.bill).party);
                let is_left_out =
                    |party| analysis.adjusted.touches(lever.key(), Subject::Party(Side::Payable, party));
                !supplier.is_some_and(is_left_out)
                    && (!is_narrow || lever.entries().any(|target| target.document == Some(it.bill)))
            };
            candidate.discounts = analysis.payables.worthwhile.iter().filter(is_meant).copied().collect();
        } else if candidate.is_open() {
            candidate.forms.extend(other_forms(analysis, base, candidate.advice(), is_tight));
        }
        candidate
    };
    let mut candidates: Vec<_> = advice.into_iter().enumerate().map(candidate).collect();
    let days_to_low =
        spare.iter().enumerate().min_by_key(|&(_, spare)| spare).filter(|(_, spare)| spare.is_negative());
    candidates.sort_by_cached_key(|candidate| {
        let price = &candidate.advice().lever.price;
        (
            !candidate.advice().lever.targets.iter().any(|it| it.is_urgent),
            -price.daily.0.into_iter().take(days_to_low.map_or(0, |(day, _)| day + 1)).sum::<Money>(),
            -price.cash_released,
        )
    });
    candidates
}

fn all_discounts(analysis: &Analysis, base: &Plan) -> Option<Advice> {
    let form = Form { payments: Some(analysis.payables.worthwhile.as_slice().into()), ..Form::default() };
    unadvised(&OPEN_DISCOUNTS, analysis, base, &form)
}

fn unadvised(kind: &'static LeverKind, analysis: &Analysis, base: &Plan, form: &Form) -> Option<Advice> {
    let lever = Lever::build(kind, analysis, base, form).filter(|it| it.is_material(analysis))?;
    let lever = analysis.admit(lever).ok().filter(|lever| !analysis.has_rejected(lever))?;
    Some(governance::review(analysis, base, Advice::by_rules(lever, Vec::new())))
}

/// All that spends cash could not be afforded at once, were nothing else done.
fn is_tight(analysis: &Analysis, spare: &[Money], advice: &[Advice]) -> bool {
    let mut left = spare.to_vec();
    for lever in advice.iter().map(|it| &it.lever) {
        let levels = lever.price.daily.balances(Money::ZERO);
        left.iter_mut().zip(levels).for_each(|(left, level)| *left += level.min(Money::ZERO));
    }
    left.iter().any(|left| left.is_negative())
        || analysis.payables.taken.len() < analysis.payables.worthwhile.len()
}

/// Waiting helps only what spends cash. Covering less helps that, or a target that needs no more.
fn other_forms(analysis: &Analysis, base: &Plan, advice: &Advice, is_tight: bool) -> Vec<Advice> {
    let lever = &advice.lever;
    let is_costly = is_tight && advice.lever.kind.spends_cash;
    let can_narrow = (is_costly || analysis.goal.is_some())
        && lever.acceptance().is_none()
        && lever.subjects > lever.named.len();
    let delays = [0, MONTH_DAYS, 2 * MONTH_DAYS].into_iter().take(if is_costly { 3 } else { 1 });
    let shapes = delays
        .flat_map(|delay| [(delay, false), (delay, true)])
        .skip(1)
        .filter(|&(_, is_narrow)| can_narrow || !is_narrow);
    let reformed = shapes.filter_map(|(delay, is_narrow)| {
        lever.reformed(analysis, base, &Form { delay, is_narrow, ..lever.form.clone() })
    });
    reformed
        .map(|lever| advice.clone().on(lever).stressed(analysis, base))
        .filter(|it| !it.is_contested())
        .collect()
}
