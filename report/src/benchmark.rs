//! Advisers, scored by code on companies whose troubles are known.

use jiff::Timestamp;
use serde::Serialize;
use uuid::Uuid;
use wco_ledger::Money;

use crate::ModelUse;

#[derive(Clone, Debug, Serialize)]
pub struct Benchmark {
    pub id: Uuid,
    /// The rules first.
    pub advisers: Vec<AdviserScore>,
    pub model: Option<ModelUse>,
}

#[derive(Clone, Debug, Serialize)]
pub struct AdviserScore {
    pub adviser: String,
    pub companies: Vec<CompanyScore>,
    pub troubles: usize,
    pub found: usize,
    pub false_alarms: usize,
    pub cash_protected: Money,
    /// The correlation over the companies of the judge's mean score with troubles found less false alarms, from −1 to 1.
    /// None with under four judged companies, or if either is the same for all.
    pub judge_agreement: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct CompanyScore {
    pub company: String,
    /// None for a company with no trouble.
    pub found: Option<bool>,
    /// Concerns about anything else, whether or not the facts bore them out.
    pub false_alarms: usize,
    /// How much of the true shortfall under the minimum its plan removes.
    pub cash_protected: Money,
    pub judge: Option<f64>,
    /// Model calls that gave nothing that could be used.
    pub faults: Vec<String>,
    pub start: Timestamp,
    pub end: Timestamp,
}
