//! The roadmap as the report holds it: figures filled in and names put back.

use std::collections::BTreeSet;

use jiff::Timestamp;
use wco_ledger::{CashPath, Fact, FactId, Facts, Value, words};
use wco_report::{
    self as report, Actor, Agent, Agreement, Milestone, Move, Recommendation, RecommendationId, RunId, State,
    Step, StepForm, StressResult, Transition,
};

use super::roadmap::{Entry, Roadmap};
use crate::advice::Advice;
use crate::analysis::Analysis;
use crate::lever::Lever;
use crate::text::Draft;

impl Roadmap {
    /// In the order of the entries.
    pub fn advice_of(&self, agent: Agent) -> impl Iterator<Item = &Advice> {
        self.entries.iter().map(|entry| &entry.advice).filter(move |advice| advice.lever.agent() == agent)
    }

    /// In the order of the entries, and not yet scored. `at` is when the run was made.
    pub fn recommendations(&self, analysis: &Analysis, run: RunId, at: Timestamp) -> Vec<Recommendation> {
        let reveal = |text: &str| analysis.aliases.reveal(text);
        let render = |draft: &Draft| reveal(&draft.fill(&self.facts, analysis.currency()));
        let record = |(Entry { advice, .. }, number): (&Entry, usize)| {
            let Advice { lever, review, .. } = advice;
            let objection = review.objection.as_deref().map(reveal);
            let moves_cash = !lever.edits.is_empty();
            let moves = moves(advice, objection.as_deref(), at);
            Recommendation {
                id: RecommendationId::new(run, number),
                key: lever.key().to_owned(),
                agent: lever.agent(),
                author: advice.author,
                state: moves.last().map_or(State::Exploring, |last| last.to),
                moves,
                objection,
                stresses: review
                    .stresses
                    .iter()
                    .map(|it| StressResult { case: reveal(&it.case), ..it.clone() })
                    .collect(),
                agreements: review
                    .agreements
                    .iter()
                    .map(|it| Agreement { reason: reveal(&it.reason), ..*it })
                    .collect(),
                case_against: None,
                title: render(&lever.title),
                text: render(&advice.text),
                owner: lever.owner().to_owned(),
                start: lever.start,
                complete: lever.complete(),
                cash_released: lever.price.cash_released,
                annual_profit: lever.price.annual_profit,
                notional_savings: lever.price.notional_savings,
                one_off_profit: lever.price.one_off_profit,
                cost: moves_cash.then(|| lever.cost()),
                value: moves_cash.then(|| lever.value()),
                disruption: Some(lever.kind.disruption),
                held_back: advice.held_back.as_ref().map(|(_, why)| reveal(why)),
                held_for: advice.held_back.as_ref().map(|&(hold, _)| hold),
                earlier: lever.earlier.as_ref().map(|earlier| {
                    match lever.accepted.as_ref().xor(lever.acceptance()) {
                        Some(_) => format!("{earlier} It needs accepting again because it now covers more."),
                        None => earlier.clone(),
                    }
                }),
                confidence: advice.confidence,
                assumptions: advice.assumptions.iter().map(render).collect(),
                risks: advice.risks.iter().map(render).collect(),
                inquiries: advice.inquiries.clone(),
                evidence: self.evidence(advice),
                worklist: lever.worklist(analysis),
                score: None,
                form: StepForm {
                    tuning: lever.form.tuning.suffix().to_owned(),
                    waits: lever.form.delay > 0,
                    is_narrow: lever.form.is_narrow,
                    composed: lever
                        .form
                        .composed
                        .map(|(subject, days)| (analysis.aliases.code(subject).to_owned(), days)),
                },
                advised: super::repricing::earlier_advice(analysis, lever.key()),
                assignment: None,
            }
        };
        self.entries.iter().zip(1..).map(record).collect()
    }

    /// The lever's price, then the facts that its advice quotes.
    pub fn evidence(&self, advice: &Advice) -> Vec<FactId> {
        let price = ["cash", "cash_in_horizon", "profit", "value", "days", "total"]
            .map(|name| advice.lever.id.fact(name));
        let texts = [&advice.text, &advice.lever.text].into_iter().chain(&advice.risks);
        let mut seen = BTreeSet::new();
        let ids = price.iter().map(String::as_str).chain(texts.flat_map(Draft::quoted));
        let facts = ids.filter(|id| seen.insert(*id)).filter_map(|id| self.facts.get(id));
        facts.filter(|fact| !matches!(fact.value, Value::Date(_))).map(|fact| fact.id.clone()).collect()
    }

    pub fn record(&self, analysis: &Analysis, run: RunId) -> report::Roadmap {
        let horizon = &analysis.engine.horizon;
        let minimum = analysis.forecast.minimum_cash;
        let levers = || self.entries.iter().filter(|entry| entry.is_step).map(|entry| &entry.advice.lever);
        let ccc_on = |date| {
            let days: f64 = levers().map(|lever| lever.days_by(date)).sum::<Option<_>>()?;
            Some(words::round(analysis.cycle.ccc? + days, 1))
        };
        let milestones = Milestone::DAYS.map(|days| {
            let date = horizon.as_of + days;
            Milestone {
                days,
                date,
                cash: levers().map(|it| it.price.cash_by(date)).sum(),
                ccc: ccc_on(Some(date)),
            }
        });
        let mut collateral = wco_forecast::Collateral::of(&analysis.engine, analysis.inventory.kinds());
        let step = |(lever, number): (&Lever, usize)| Step {
            recommendation: RecommendationId::new(run, number),
            cash_released: lever.price.cash_released,
            liquidity: collateral.as_mut().map(|it| it.release(&lever.edits, &lever.price)),
            ccc_days: lever.days_by(None),
            weekly_cash: analysis.engine.weekly(&lever.price.daily),
            daily_cash: lever.price.daily.balances(wco_ledger::Money::ZERO),
            toward_target: super::goal::part(analysis, lever),
            milestone_cash: milestones.iter().map(|it| lever.price.cash_by(it.date)).collect(),
        };
        let path = analysis.books().settings.roadmap.path;
        let on_path: Vec<_> = self.spare.iter().map(|&spare| spare + minimum).collect();
        report::Roadmap {
            cash_released: levers().map(|it| it.price.cash_released).sum(),
            annual_profit: levers().map(|it| it.price.annual_profit).sum(),
            notional_savings: levers().map(|it| it.price.notional_savings).sum(),
            one_off_profit: levers().map(|it| it.price.one_off_profit).sum(),
            value: Some(levers().map(Lever::value).sum()),
            target_ccc: ccc_on(None),
            steps: levers().zip(1..).map(step).collect(),
            lowest: horizon.lowest(&self.daily_cash),
            risk_weeks: analysis.forecast.weeks_under(minimum, &self.daily_cash),
            daily_cash: self.daily_cash.clone(),
            path,
            lowest_p10: horizon.lowest(&on_path).filter(|_| path == CashPath::P10),
            milestones: milestones.into(),
            alone: self.alone.clone(),
            solver: Some(self.solver).filter(|solver| solver.decisions > 0),
            target: self.target.clone(),
            rejected: self.rejected(analysis),
            repriced: super::repricing::record(analysis, &Vec::from_iter(levers().map(Lever::key))),
            funding: self.funding.clone(),
            adjustments: analysis.books().adjustments.clone(),
        }
    }

    /// Those that stand rejected, and have not come back.
    fn rejected(&self, analysis: &Analysis) -> Vec<report::RejectedStep> {
        let is_back = |key: &str| self.entries.iter().any(|it| it.advice.lever.key() == key);
        let standing = analysis
            .memory
            .rulings
            .iter()
            .filter(|it| it.outcome == report::Outcome::Rejected && !is_back(&it.key));
        standing.map(|it| report::RejectedStep::of(it, analysis.aliases.reveal(&it.title))).collect()
    }

    /// With names in their labels.
    pub fn named_facts(&self, analysis: &Analysis) -> Facts {
        let named = |fact: &Fact| Fact { label: analysis.aliases.reveal(&fact.label), ..fact.clone() };
        let schedule = analysis.forecast.schedule.iter().map(crate::forecast_facts::of_item);
        self.facts.iter().map(named).chain(schedule).collect::<Vec<_>>().into()
    }
}

/// Code clears what has no objection, and an acceptance that still stands then counts.
fn moves(advice: &Advice, objection: Option<&str>, at: Timestamp) -> Vec<Move> {
    let grounds = advice.review.grounds();
    let cleared = objection.is_none().then_some((Transition::Clear, grounds.as_str()));
    let mut moves = State::Exploring.moves(cleared.as_slice(), Actor::Code, at);
    if let Some(ruling) = advice.lever.acceptance() {
        let state = moves.last().map_or(State::Exploring, |last| last.to);
        moves.extend(state.accept(objection, &ruling.by, &ruling.reason, ruling.at));
    }
    moves
}
