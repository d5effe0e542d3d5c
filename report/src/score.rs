//! The judge's scores.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::words;

/// Each dimension is from 1 to 10.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    pub relevance: u8,
    pub actionability: u8,
    pub financial_impact: u8,
    pub risk_awareness: u8,
    /// The weighted mean, computed by code.
    pub overall: f64,
    pub reasons: Reasons,
    /// The judging model, and the version of the rubric that it was given.
    pub judge: String,
    pub rubric: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reasons {
    pub relevance: String,
    pub actionability: String,
    pub financial_impact: String,
    pub risk_awareness: String,
}

impl Score {
    pub fn mark(&self, dimension: Dimension) -> u8 {
        [self.relevance, self.actionability, self.financial_impact, self.risk_awareness][dimension as usize]
    }

    pub fn reason(&self, dimension: Dimension) -> &str {
        let Reasons { relevance, actionability, financial_impact, risk_awareness } = &self.reasons;
        [relevance, actionability, financial_impact, risk_awareness][dimension as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Relevance,
    Actionability,
    FinancialImpact,
    RiskAwareness,
}

impl Dimension {
    pub const ALL: [Dimension; 4] = [
        Dimension::Relevance,
        Dimension::Actionability,
        Dimension::FinancialImpact,
        Dimension::RiskAwareness,
    ];

    /// Each dimension, then none for the total.
    pub fn and_total() -> impl Iterator<Item = Option<Dimension>> + Clone {
        Dimension::ALL.into_iter().map(Some).chain([None])
    }

    /// Its name in the report.
    pub fn key(self) -> &'static str {
        ["relevance", "actionability", "financial_impact", "risk_awareness"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Relevance", "Actionability", "Financial impact", "Risk awareness"][self as usize]
    }

    pub fn weight_percent(self) -> u32 {
        [25, 30, 25, 20][self as usize]
    }
}

/// Means of several scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Means {
    pub relevance: f64,
    pub actionability: f64,
    pub financial_impact: f64,
    pub risk_awareness: f64,
    pub overall: f64,
}

impl Means {
    /// None is the total.
    pub fn of(&self, dimension: Option<Dimension>) -> f64 {
        let parts = [self.relevance, self.actionability, self.financial_impact, self.risk_awareness];
        dimension.map_or(self.overall, |dimension| parts[dimension as usize])
    }
}

/// One set of scores less another, in points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gain {
    /// None for the total.
    pub dimension: Option<Dimension>,
    pub mean: f64,
    /// The 95% confidence interval; none with too few scores.
    pub interval: Option<[f64; 2]>,
}

impl Gain {
    pub fn is_above_zero(&self) -> bool {
        self.interval.is_some_and(|[low, _]| low > 0.0)
    }

    pub fn is_under_zero(&self) -> bool {
        self.interval.is_some_and(|[_, high]| high < 0.0)
    }

    /// Such as `+1.5 (95% interval +0.2 to +2.8)`.
    pub fn words(&self) -> String {
        let signed =
            |points: f64| format!("{}{}", if points > 0.0 { "+" } else { "" }, words::number(points, 2));
        match self.interval {
            Some([low, high]) => {
                format!("{} (95% interval {} to {})", signed(self.mean), signed(low), signed(high))
            }
            None => signed(self.mean),
        }
    }
}
