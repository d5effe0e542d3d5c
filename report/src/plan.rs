//! The company's plan: a run's roadmap with all that people have since decided on it.

use wco_ledger::{Money, Value, words};

use crate::{
    Actor, Assignment, DayBalance, Goal, Move, Outcome, Recommendation, RejectedStep, Report, Ruling, State,
    Step, Transition,
};

impl Recommendation {
    /// The moves that a person's decision makes from its present state.
    pub fn moves_for(&self, outcome: Outcome, by: &str, reason: &str, at: jiff::Timestamp) -> Vec<Move> {
        let person = Actor::Person(by);
        match outcome {
            Outcome::Accepted => self.state.accept(self.objection.as_deref(), by, reason, at),
            Outcome::Rejected => self.state.moves(&[(Transition::Reject, reason)], person, at),
            Outcome::Reopened if self.state != State::Rejected => Vec::new(),
            Outcome::Reopened => {
                let path = [
                    (Transition::Reopen, "The rejection is taken back."),
                    (Transition::Clear, "No objection stands."),
                ];
                self.state.moves(&path[..if self.objection.is_some() { 1 } else { 2 }], person, at)
            }
        }
    }
}

impl RejectedStep {
    pub fn of(ruling: &Ruling, title: String) -> RejectedStep {
        RejectedStep {
            recommendation: ruling.recommendation.clone(),
            key: ruling.key.clone(),
            title,
            by: ruling.by.clone(),
            on: ruling.day(),
            reason: ruling.reason.clone(),
            is_undone: false,
        }
    }
}

impl Report {
    /// Whether the run could not have known of it.
    pub fn predates(&self, ruling: &Ruling) -> bool {
        ruling.at > self.created_at || ruling.id > self.run.0
    }

    /// A decision counts for its lever, whichever run it was made on. `rulings` are the oldest first.
    pub fn decide(&mut self, rulings: &[Ruling], assignments: &[Assignment]) {
        for ruling in rulings {
            let rejected = &mut self.roadmap.rejected;
            let Some(advice) = self.recommendations.iter_mut().find(|it| it.key == ruling.key) else {
                let same = rejected.iter_mut().filter(|it| it.key == ruling.key);
                same.for_each(|it| it.is_undone = ruling.outcome != Outcome::Rejected);
                continue;
            };
            // Worked out from the outcomes, so that two decisions made at once still form one path.
            advice.moves.extend(advice.moves_for(ruling.outcome, &ruling.by, &ruling.reason, ruling.at));
            advice.state = advice.moves.last().map_or(advice.state, |last| last.to);
            advice.earlier = None;
            rejected.retain(|it| it.key != ruling.key);
            if advice.state == State::Rejected {
                rejected.push(RejectedStep {
                    recommendation: advice.id.clone(),
                    ..RejectedStep::of(ruling, advice.title.clone())
                });
            }
        }
        for advice in &mut self.recommendations {
            let is_set = |it: &&Assignment| it.key == advice.key && (!it.to.is_empty() || it.due.is_some());
            advice.assignment = assignments.iter().find(is_set).cloned();
        }
        let rejected = self.steps().filter(|(_, advice)| advice.state == State::Rejected);
        for (step, advice) in Vec::from_iter(rejected.map(|(step, advice)| (step.clone(), advice.clone()))) {
            self.take_out(&step, &advice);
        }
        self.resize_funding();
    }

    /// The steps after it keep their prices, which can only understate them, until the next run.
    fn take_out(&mut self, step: &Step, advice: &Recommendation) {
        let (as_of, currency, minimum) = (self.as_of, self.currency, self.forecast.minimum_cash);
        let roadmap = &mut self.roadmap;
        roadmap.steps.retain(|it| it.recommendation != step.recommendation);
        roadmap.cash_released -= step.cash_released;
        roadmap.annual_profit -= advice.annual_profit;
        roadmap.notional_savings -= advice.notional_savings;
        roadmap.one_off_profit -= advice.one_off_profit;
        roadmap.value = roadmap.value.zip(advice.value).map(|(all, own)| all - own);
        roadmap.target_ccc =
            roadmap.target_ccc.zip(step.ccc_days).map(|(all, own)| words::round(all - own, 1));
        for (milestone, &cash) in roadmap.milestones.iter_mut().zip(&step.milestone_cash) {
            milestone.cash -= cash;
            milestone.ccc = None;
        }
        (roadmap.alone, roadmap.solver, roadmap.lowest_p10) = (Vec::new(), None, None);
        roadmap.daily_cash.iter_mut().enumerate().for_each(|(day, cash)| *cash -= step.cash_by(day));
        let days =
            roadmap.daily_cash.iter().zip(1..).map(|(&cash, day)| DayBalance { date: as_of + day, cash });
        roadmap.lowest = days.min_by_key(|it| it.cash);
        roadmap.risk_weeks = self.forecast.weeks_under(minimum, &roadmap.daily_cash);
        if let Some(target) = &mut roadmap.target {
            match (&mut target.reached, target.asked) {
                (Goal::Cash { amount, .. }, Goal::Cash { amount: asked, .. }) => {
                    *amount -= currency.round_f64(step.toward_target);
                    target.met = *amount >= asked;
                }
                (Goal::Ccc { days, .. }, Goal::Ccc { days: asked, .. }) => {
                    *days = words::round(*days + step.toward_target, 1);
                    target.met = *days <= asked;
                }
                _ => {}
            }
            target.binding =
                Vec::from_iter((!target.met).then(|| "A step that it needed was rejected.".to_owned()));
        }
        let figures = [
            ("cash_released", Some(Value::Money(roadmap.cash_released))),
            ("annual_profit", Some(Value::Money(roadmap.annual_profit))),
            ("notional_savings", Some(Value::Money(roadmap.notional_savings))),
            ("value", roadmap.value.map(Value::Money)),
            ("target_ccc", roadmap.target_ccc.map(Value::days)),
            ("lowest_cash", roadmap.lowest.map(|it| Value::Money(it.cash))),
            ("lowest_date", roadmap.lowest.map(|it| Value::Date(it.date))),
        ];
        for (name, value) in figures.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            self.facts.restate(&format!("roadmap.{name}"), value);
            self.facts.forget_inputs(&format!("roadmap.{name}"), &advice.fact(""));
        }
    }

    /// Advice that a person has accepted though it is no step. It becomes one when a run finds room for it.
    pub fn accepted_outside(&self) -> impl Iterator<Item = &Recommendation> {
        self.recommendations.iter().filter(|it| it.held_back.is_some() && it.state == State::Locked)
    }

    /// How far under the minimum cash goes with every step.
    pub fn gap_with_plan(&self) -> Money {
        self.roadmap
            .lowest
            .map_or(Money::ZERO, |low| (self.forecast.minimum_cash - low.cash).max(Money::ZERO))
    }

    /// Why a plan that was made on earlier books no longer holds, a sentence each.
    pub fn why_plan_fails(&self) -> Vec<String> {
        let Some(repriced) = &self.roadmap.repriced else { return Vec::new() };
        let gap = self.gap_with_plan();
        let has_grown = gap.to_f64() > 1.1 * repriced.gap_then.to_f64();
        let short = self.roadmap.lowest.filter(|_| has_grown).map(|low| {
            let (gap, day) = (words::money(gap, self.currency), words::date(low.date));
            format!("With every step, cash is now {gap} under the minimum on {day}.")
        });
        let missed = self.roadmap.target.as_ref().filter(|it| repriced.met_target_then && !it.met);
        let contested = self.steps().filter(|(_, it)| it.is_contested());
        let contested = contested.map(|(_, it)| format!("“{}” no longer passes its tests.", it.title));
        let unpriced = repriced.idle.iter().filter(|it| it.lacks_ledger);
        short
            .into_iter()
            .chain(missed.map(|_| "It no longer meets its target.".to_owned()))
            .chain(contested)
            .chain(unpriced.map(|it| format!("These books lack the ledger that “{}” needs.", it.title)))
            .collect()
    }
}

impl Step {
    /// What it has added to cash by that day's close, counted from 0. A run of 0.1.0 kept only its weeks.
    pub fn cash_by(&self, day: usize) -> Money {
        self.daily_cash
            .get(day)
            .copied()
            .unwrap_or_else(|| self.weekly_cash.iter().take((day + 1) / 7).copied().sum())
    }
}
