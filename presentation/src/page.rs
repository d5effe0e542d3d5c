//! The page: its heading, the verdict and the sections in order.

use askama::Template;
use wco_ledger::{Currency, words};
use wco_report::{Author, Report};

use crate::parts::Section;
use crate::sections;
use crate::verdict::Verdict;

#[derive(Template)]
#[template(path = "report.html")]
pub struct Page<'a> {
    report: &'a Report,
    is_board: bool,
    date: String,
    adviser: String,
    verdict: Verdict,
    sections: Vec<Section>,
}

impl<'a> Page<'a> {
    pub fn appendix(report: &'a Report) -> Page<'a> {
        Page::of(report, false, sections::all(report))
    }

    pub fn board(report: &'a Report) -> Page<'a> {
        Page::of(report, true, sections::board::sections(report))
    }

    fn of(report: &'a Report, is_board: bool, sections: Vec<Section>) -> Page<'a> {
        let (date, verdict) = (words::date(report.as_of), Verdict::new(report));
        Page { report, is_board, date, adviser: adviser(report), verdict, sections }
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
    if let Some(repriced) = &report.roadmap.repriced {
        return format!("The plan of {}, at today’s prices", words::date(repriced.planned_on));
    }
    match (&report.model, wrote(Author::Model), wrote(Author::Rules)) {
        (None, ..) => "Advice by rules, with no model".to_owned(),
        (Some(model), false, _) => format!("Advice by rules; {} was asked, but wrote none", model.adviser),
        (Some(model), true, false) => format!("Advice by the model {}", model.adviser),
        (Some(model), true, true) => format!("Advice by the model {} and by rules", model.adviser),
    }
}
