//! The cash conversion cycle beside the sector's.

use wco_ledger::words;
use wco_report::{Cycle, Report};

use super::lists::signed_days;
use crate::charts::{Bar, Fill, LineChart, Scale};
use crate::parts::{Block, Cell, Emphasis, Section, Table};

struct Measure {
    name: &'static str,
    meaning: &'static str,
    days: Option<f64>,
    sector: f64,
    needs: &'static str,
    is_whole: bool,
}

pub fn section(report: &Report) -> Section {
    let (own, benchmark) = (report.ccc, &report.benchmark);
    let part =
        |name, meaning, days, sector, needs| Measure { name, meaning, days, sector, needs, is_whole: false };
    let whole = part("Cycle (CCC)", "DSO + DIO − DPO", own.ccc, benchmark.ccc, "Needs all three parts");
    let measures = [
        part(
            "Receivables (DSO)",
            "Days that customers take to pay",
            own.dso,
            benchmark.dso,
            "Needs receivables and monthly revenue",
        ),
        part(
            "Inventory (DIO)",
            "Days that inventory is held",
            own.dio,
            benchmark.dio,
            "Needs inventory and monthly cost of goods sold",
        ),
        part(
            "Payables (DPO)",
            "Days taken to pay suppliers",
            own.dpo,
            benchmark.dpo,
            "Needs payables and monthly cost of goods sold",
        ),
        Measure { is_whole: true, ..whole },
    ];
    let scale = Scale::covering(measures.iter().flat_map(|it| [it.days.unwrap_or_default(), it.sector]));
    let table = Table::of("", &measures)
        .class("cycle")
        .text("In days", |it| {
            Cell::Noted(it.name.to_owned(), if it.days.is_some() { it.meaning } else { it.needs }.to_owned())
        })
        .bars("Bar: company. Tick: sector", |it| {
            let fill = if it.is_whole { Fill::Ink } else { Fill::Accent };
            Some(Bar::new(scale, it.days?, fill).marked(scale, it.sector))
        })
        .figure("Company", |it| it.days.map(words::tenths))
        .figure("Sector", |it| words::number(it.sector, 1))
        .figure("Gap", |it| it.days.map(|days| signed_days(days - it.sector)))
        .emphasis(|it| if it.is_whole { Emphasis::Total } else { Emphasis::None })
        .note("A lower DSO or DIO ties up less cash, and so does a higher DPO.".to_owned())
        .note(format!(
            "Sector: {}. Source: {}. It is context, not a target.",
            benchmark.name, benchmark.source
        ));
    let lead = own.ccc.map(|days| {
        let length = words::days(days.abs());
        Block::Lead(if days < 0.0 {
            format!("Customers’ cash comes in {length} before suppliers are paid.")
        } else {
            format!("Cash is tied up for {length} between paying suppliers and being paid by customers.")
        })
    });
    Section::new("cycle", "Cash conversion cycle", lead.into_iter().chain([table.block()]))
}

/// At each month's end, and then at the books' date.
pub fn trend_chart(report: &Report) -> Option<LineChart> {
    let points: Vec<_> =
        report.trend.iter().map(|it| (it.end, it.cycle)).chain([(report.as_of, report.ccc)]).collect();
    let points: Vec<_> = points.into_iter().skip_while(|it| it.1 == Cycle::default()).collect();
    let series = |days: fn(&Cycle) -> Option<f64>| points.iter().map(|it| days(&it.1)).collect();
    let series = vec![
        ("CCC", series(|it| it.ccc)),
        ("DSO", series(|it| it.dso)),
        ("DIO", series(|it| it.dio)),
        ("DPO", series(|it| it.dpo)),
    ];
    let dates: Vec<_> = points.iter().map(|it| words::date(it.0)).collect();
    LineChart::new("The cash conversion cycle, in days", &dates, series, words::tenths)
}

pub fn trend(report: &Report) -> Option<Section> {
    Some(Section::new("trend", "Twelve months", [Block::Lines(Box::new(trend_chart(report)?))]))
}
