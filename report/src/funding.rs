//! The cash that must be found, sized on the accepted steps in a bad case, and what each source would charge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Money, Value, words};

use crate::{Report, State};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Funding {
    /// How far a bad case falls under the minimum, with the accepted steps alone. Zero once those close the gap.
    pub amount: Money,
    /// The first day under the minimum in that case, and the lowest.
    pub by: Date,
    pub low_date: Date,
    pub accepted_steps: usize,
    /// The same gap on the expected path.
    pub expected: Money,
    /// The same gap in a bad case, were every step accepted.
    pub with_every_step: Money,
    /// The cheapest first, and those with no rate last.
    pub sources: Vec<FundingSource>,
    pub basis: FundingBasis,
}

/// What it takes to size it again when a step is accepted or rejected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FundingBasis {
    pub as_of: Date,
    /// How far each day's close is above the minimum with no step: as expected, and in a bad case.
    pub spare: Vec<Money>,
    pub spare_at_p10: Vec<Money>,
    /// Each with the most that it could give before any step.
    pub sources: Vec<FundingSource>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FundingSource {
    pub kind: SourceKind,
    /// Interest and fees for a year, as a share of the cash. None if the settings give no rate.
    pub yearly_rate: Option<f64>,
    /// How much of the need it can meet.
    pub covers: Money,
    /// Of that, for a whole year.
    pub annual_cost: Option<Money>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    Revolver,
    Factoring,
    SupplierFinance,
}

impl SourceKind {
    pub fn label(self) -> &'static str {
        match self {
            SourceKind::Revolver => "Revolver",
            SourceKind::Factoring => "Factoring",
            SourceKind::SupplierFinance => "Supplier finance",
        }
    }
}

/// What one step does for the need.
pub struct StepCash {
    /// Added by each day's close.
    pub daily: Vec<Money>,
    /// What it takes out of the borrowing base.
    pub out_of_base: Money,
    pub is_accepted: bool,
}

impl FundingBasis {
    /// None without a day's cash.
    pub fn size(self, steps: &[StepCash], currency: Currency) -> Option<Funding> {
        let accepted: Vec<_> = steps.iter().filter(|it| it.is_accepted).collect();
        let all: Vec<_> = steps.iter().collect();
        let gap = |days: &[Money]| -days.iter().copied().fold(Money::ZERO, Money::min);
        let bad_case = with_steps(&self.spare_at_p10, &accepted);
        let amount = gap(&bad_case);
        let lowest = (0..bad_case.len()).min_by_key(|&day| bad_case[day])?;
        let first = bad_case.iter().position(|spare| spare.is_negative()).unwrap_or(lowest);
        let out_of_base: Money = accepted.iter().map(|it| it.out_of_base.max(Money::ZERO)).sum();
        let sized = |source: &FundingSource| {
            let less = if source.kind == SourceKind::Revolver { out_of_base } else { Money::ZERO };
            let covers = (source.covers - less).clamp(Money::ZERO, amount);
            let annual_cost = source.yearly_rate.map(|rate| currency.round_f64(covers.to_f64() * rate));
            FundingSource { covers, annual_cost, ..*source }
        };
        let mut sources: Vec<_> = self.sources.iter().map(sized).collect();
        let rate = |it: &FundingSource| it.yearly_rate.unwrap_or(f64::INFINITY);
        sources.sort_by(|one, other| rate(one).total_cmp(&rate(other)));
        Some(Funding {
            amount,
            by: self.as_of + 1 + first as i32,
            low_date: self.as_of + 1 + lowest as i32,
            accepted_steps: accepted.len(),
            expected: gap(&with_steps(&self.spare, &accepted)),
            with_every_step: gap(&with_steps(&self.spare_at_p10, &all)),
            sources,
            basis: self,
        })
    }
}

fn with_steps(spare: &[Money], steps: &[&StepCash]) -> Vec<Money> {
    let added = |day| steps.iter().filter_map(|step| step.daily.get(day)).copied().sum::<Money>();
    spare.iter().enumerate().map(|(day, &spare)| spare + added(day)).collect()
}

impl Funding {
    /// The key of the recommendation that goes with it.
    pub const KEY: &str = "arrange_funding";

    pub fn title(&self, currency: Currency) -> String {
        format!("Arrange {} of funding before {}", words::money(self.amount, currency), words::date(self.by))
    }

    pub fn words(&self, currency: Currency) -> String {
        let money = |amount| words::money(amount, currency);
        let gap = |amount: Money| if amount.is_zero() { "nothing".to_owned() } else { money(amount) };
        let plan = match self.accepted_steps {
            0 => "With no step accepted yet".to_owned(),
            count => format!("With the {} accepted", words::count(count, "step")),
        };
        let revolver = self.sources.iter().find(|it| it.kind == SourceKind::Revolver).map(|it| it.covers);
        let sentences = [
            Some(format!(
                "{plan}, cash in a bad case is {} under the minimum on {}.",
                money(self.amount),
                words::date(self.low_date)
            )),
            Some(format!("As expected, it needs {}.", gap(self.expected))),
            (self.with_every_step != self.amount)
                .then(|| format!("With every step, a bad case needs {}.", gap(self.with_every_step))),
            revolver.map(|covers| match covers {
                _ if covers == self.amount => "The revolver can cover it.".to_owned(),
                _ if covers.is_zero() => "The revolver has no room.".to_owned(),
                _ => format!("The revolver can cover {} of it.", money(covers)),
            }),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl Report {
    pub fn funding_needed(&self) -> Option<&Funding> {
        self.roadmap.funding.as_ref().filter(|it| it.amount.is_positive())
    }

    /// On the steps as people have since decided on them.
    pub(crate) fn resize_funding(&mut self) {
        let Some(before) = &self.roadmap.funding else { return };
        let steps = self.steps().map(|(step, advice)| StepCash {
            daily: step.daily_cash.clone(),
            out_of_base: step.liquidity.map_or(Money::ZERO, |it| step.cash_released - it),
            is_accepted: advice.state == State::Locked,
        });
        let steps: Vec<_> = steps.collect();
        let Some(funding) = before.basis.clone().size(&steps, self.currency).filter(|it| it != before) else {
            return;
        };
        for advice in self.recommendations.iter_mut().filter(|it| it.key == Funding::KEY) {
            (advice.title, advice.text) = match funding.amount.is_zero() {
                true => ("No funding is needed".to_owned(), "The accepted steps close the gap.".to_owned()),
                false => (funding.title(self.currency), funding.words(self.currency)),
            };
            advice.complete = funding.by;
        }
        let figures = [
            ("gap", Value::Money(funding.amount)),
            ("expected_gap", Value::Money(funding.expected)),
            ("gap_with_every_step", Value::Money(funding.with_every_step)),
            ("low_date", Value::Date(funding.low_date)),
            ("complete", Value::Date(funding.by)),
            ("deadline", Value::Date(funding.by)),
        ];
        for (name, value) in figures {
            self.facts.restate(&format!("lever.{}.{name}", Funding::KEY), value);
        }
        self.roadmap.funding = Some(funding);
    }
}
