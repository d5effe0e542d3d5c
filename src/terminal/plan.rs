//! The roadmap as a whole: its target, its ramp, and how it compares.

use wco_ledger::{Money, words};
use wco_report::{DayBalance, Report};

use super::{MISSING, Page, Tone};

pub(super) fn target(page: &mut Page, report: &Report) {
    if let Some(target) = &report.roadmap.target {
        page.item(if target.met { Tone::Good } else { Tone::Bad }, "  ", &target.words(report.currency));
        target.binding.iter().for_each(|sentence| page.item(Tone::Plain, "  - ", sentence));
    }
}

pub(super) fn outlook(page: &mut Page, report: &Report) {
    let (roadmap, money) = (&report.roadmap, |amount: Money| words::money(amount, report.currency));
    if let Some(warning) = report.rejected_step() {
        page.gap();
        page.item(Tone::Caution, "  ", warning);
    }
    let Some(value) = roadmap.value.filter(|_| !roadmap.steps.is_empty()) else { return };
    let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
    let each = || roadmap.milestones.iter();
    let cash = row("Cash added", each().map(|it| money(it.cash)).collect());
    let cycle = each()
        .map(|it| it.ccc.map(words::tenths))
        .collect::<Option<_>>()
        .map(|days| row("Cycle, in days", days));
    page.gap();
    page.table(
        &row("After", each().map(|it| format!(">{}", it.label())).collect()),
        [cash].into_iter().chain(cycle),
    );

    let plan = |name: &str, value, cash, lowest: Option<DayBalance>| {
        row(name, vec![money(value), money(cash), lowest.map_or(MISSING.to_owned(), |it| money(it.cash))])
    };
    let alone = roadmap
        .alone
        .iter()
        .map(|it| plan(&format!("{} alone", it.agent.label()), it.value, it.cash_released, it.lowest));
    if !roadmap.alone.is_empty() {
        page.gap();
        page.table(
            &["", ">First year's value", ">One-off cash", ">Lowest cash"],
            alone.chain([plan("Together", value, roadmap.cash_released, roadmap.lowest)]),
        );
    }
    roadmap.solver.iter().for_each(|solver| page.aside(&solver.words()));
}
