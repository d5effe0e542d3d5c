//! The page: its heading, the verdict and the sections in order.

use askama::Template;
use wco_ledger::{Currency, Level, words};
use wco_report::{Author, Report};

use crate::parts::Section;
use crate::sections;
use crate::verdict::Verdict;

const ERRORS_UP_FRONT: usize = 5;

#[derive(Template)]
#[template(path = "report.html")]
pub struct Page<'a> {
    report: &'a Report,
    date: String,
    adviser: String,
    verdict: Verdict,
    errors: Vec<&'a str>,
    further_errors: usize,
    sections: Vec<Section>,
}

impl<'a> Page<'a> {
    pub fn new(report: &'a Report) -> Page<'a> {
        let errors = report.findings.iter().filter(|finding| finding.level == Level::Error);
        Page {
            report,
            date: words::date(report.as_of),
            adviser: adviser(report),
            verdict: Verdict::new(report),
            further_errors: errors.clone().count().saturating_sub(ERRORS_UP_FRONT),
            errors: errors.take(ERRORS_UP_FRONT).map(|finding| finding.message.as_str()).collect(),
            sections: sections::all(report),
        }
    }
}

/// A backtest or a comparison by itself.
#[derive(Template)]
#[template(path = "study.html")]
pub struct Study<'a> {
    pub kind: &'static str,
    pub company: &'a str,
    pub date: String,
    pub currency: Currency,
    pub sections: Vec<Section>,
}

/// Goes by who wrote the advice, since a model that was asked may have failed.
pub fn adviser(report: &Report) -> String {
    let wrote = |author| report.recommendations.iter().any(|advice| advice.author == author);
    match (&report.model, wrote(Author::Model), wrote(Author::Rules)) {
        (None, ..) => "Advice by rules, with no model".to_owned(),
        (Some(model), false, _) => format!("Advice by rules; {} was asked, but wrote none", model.adviser),
        (Some(model), true, false) => format!("Advice by the model {}", model.adviser),
        (Some(model), true, true) => format!("Advice by the model {} and by rules", model.adviser),
    }
}
