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
        match dimension {
            Dimension::Relevance => self.relevance,
            Dimension::Actionability => self.actionability,
            Dimension::FinancialImpact => self.financial_impact,
            Dimension::RiskAwareness => self.risk_awareness,
        }
    }

    pub fn reason(&self, dimension: Dimension) -> &str {
        match dimension {
            Dimension::Relevance => &self.reasons.relevance,
            Dimension::Actionability => &self.reasons.actionability,
            Dimension::FinancialImpact => &self.reasons.financial_impact,
            Dimension::RiskAwareness => &self.reasons.risk_awareness,
        }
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
        match self {
            Dimension::Relevance => "relevance",
            Dimension::Actionability => "actionability",
            Dimension::FinancialImpact => "financial_impact",
            Dimension::RiskAwareness => "risk_awareness",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Dimension::Relevance => "Relevance",
            Dimension::Actionability => "Actionability",
            Dimension::FinancialImpact => "Financial impact",
            Dimension::RiskAwareness => "Risk awareness",
        }
    }

    pub fn weight_percent(self) -> u32 {
        match self {
            Dimension::Relevance => 25,
            Dimension::Actionability => 30,
            Dimension::FinancialImpact => 25,
            Dimension::RiskAwareness => 20,
        }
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
        match dimension {
            Some(Dimension::Relevance) => self.relevance,
            Some(Dimension::Actionability) => self.actionability,
            Some(Dimension::FinancialImpact) => self.financial_impact,
            Some(Dimension::RiskAwareness) => self.risk_awareness,
            None => self.overall,
        }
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
