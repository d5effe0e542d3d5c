//! The sections that a CFO reads in a minute, as text.

use wco_ledger::{Finding, FindingCode, Level};
use wco_report::Report;

use crate::parts::{Block, Plain, Section};
use crate::sections::{self, Action};
use crate::verdict::Verdict;

pub fn plain_report(report: &Report, with_details: bool) -> Vec<Plain> {
    let verdict = Verdict::new(report);
    let mut parts = vec![Plain::Heading(verdict.headline)];
    parts.extend(verdict.alarms.into_iter().map(|it| Plain::Alarm(format!("{} {}", it.lead, it.text))));
    parts.extend([verdict.figures.plain(), Plain::Text(verdict.outlook), Plain::Text(verdict.remedy)]);
    let sections = [
        sections::second_look::questions(report),
        Some(sections::cycle::section(report)),
        sections::forecast::risks(report),
        sections::reconciliation::section(report),
        sections::scenarios::downside(report).filter(|_| report.forecast.lowest.is_some()),
        sections::scenarios::saved(report),
    ];
    parts.extend(sections.iter().flatten().flat_map(Section::plain));
    parts.extend(plain_roadmap(report, with_details));
    let by_a_model = [sections::second_look::drafts(report), sections::second_look::categories(report)];
    parts.extend(by_a_model.iter().flatten().flat_map(Section::plain));
    parts.extend(sections::forecast::basis(report).plain());
    // These two are among the alarms.
    let is_said =
        |it: &Finding| matches!(it.code, FindingCode::CostsUnchecked | FindingCode::ForecastUnexplained);
    for (level, heading) in [(Level::Error, "Errors"), (Level::Warning, "Warnings"), (Level::Info, "Notes")] {
        let found: Vec<_> = report.findings.iter().filter(|it| it.level == level && !is_said(it)).collect();
        parts.extend((!found.is_empty()).then(|| Plain::Heading(heading.to_owned())));
        parts.extend(found.into_iter().map(|it| Plain::Item("- ".to_owned(), it.message.clone())));
    }
    parts
}

pub fn plain_roadmap(report: &Report, with_details: bool) -> Vec<Plain> {
    let mut parts: Vec<_> = sections::funding::section(report).iter().flat_map(Section::plain).collect();
    let mut blocks = sections::roadmap::summary(report);
    blocks.extend(report.roadmap.steps.is_empty().then_some(Block::Missing("There is no step to take.")));
    parts.extend(Section::new("roadmap", "Roadmap", blocks).plain());
    let (steps, others): (Vec<_>, Vec<_>) = Action::all(report).partition(Action::is_step);
    parts.extend(steps.iter().flat_map(|it| it.plain(with_details)));
    parts.extend(Section::new("ramp", "", sections::roadmap::totals(report)).plain());
    parts.extend((!others.is_empty()).then(|| Plain::Heading("Also, outside the roadmap".to_owned())));
    parts.extend(others.iter().flat_map(|it| it.plain(with_details)));
    parts.extend(sections::roadmap::decisions(report).iter().flat_map(Section::plain));
    parts
}
