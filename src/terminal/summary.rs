//! A report as a CFO reads it in a minute.

use wco_ledger::{Level, words};
use wco_report::Report;

use super::{Page, Tone, backtest, scores};

pub fn page(report: &Report, with_details: bool) -> Page {
    let mut page = Page::default();
    page.title(&format!("{} at {}", report.company, words::date(report.as_of)));
    if report.demo {
        page.item(Tone::Quiet, "", "A fictional company. `wco init` starts your own books.");
    }
    if let Some(scenario) = &report.scenario {
        page.item(
            Tone::Caution,
            "",
            &format!("What if: {}. This is not the forecast, and is not saved. Days are where the cycle would settle.", scenario.name),
        );
        scenario.changes.iter().for_each(|change| page.item(Tone::Plain, "  - ", change));
    }
    page.plain(wco_presentation::plain_report(report, with_details));
    report.backtest.iter().for_each(|it| backtest::add(&mut page, it));
    footer(&mut page, report);
    page
}

/// For standard error, when standard output holds the JSON.
pub fn warnings(report: &Report) -> Page {
    let mut page = Page::default();
    for finding in report.findings.iter().filter(|finding| finding.level != Level::Info) {
        page.verbatim(&format!("warning: {}", finding.message));
    }
    page
}

fn footer(page: &mut Page, report: &Report) {
    page.gap();
    let adviser = match &report.model {
        Some(model) => format!("Adviser {}, judge {}: {}.", model.adviser, model.judge, scores::usage(model)),
        None => "The rules gave this advice and nothing scored it. `--llm gemini` adds a model and a judge."
            .to_owned(),
    };
    page.item(Tone::Quiet, "", &adviser);
    if report.saved {
        let run = report.run.short();
        let next = format!("Saved as run {run}. For the board pack: wco runs show {run} --out report");
        page.item(Tone::Quiet, "", &next);
        page.item(
            Tone::Quiet,
            "",
            &format!("For the reasons: wco runs show {run} --details. For any figure: wco explain {run}"),
        );
    }
}
