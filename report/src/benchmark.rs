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

impl AdviserScore {
    /// The first fault, if a model gave no advice and no review. All that was scored is then the rules'.
    pub fn why_unscored(&self) -> Option<&str> {
        let is_silent = self.companies.iter().all(|it| it.advice_by_model == 0 && !it.reviewed);
        self.companies.iter().flat_map(|it| &it.faults).next().filter(|_| is_silent).map(String::as_str)
    }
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
    /// The rules stand in for a model that fails, so its scores are its own only as far as it wrote the advice.
    pub advice: usize,
    pub advice_by_model: usize,
    /// The model gave a review that could be read.
    pub reviewed: bool,
    pub judge: Option<f64>,
    /// Model calls that gave nothing that could be used.
    pub faults: Vec<String>,
    pub start: Timestamp,
    pub end: Timestamp,
}
