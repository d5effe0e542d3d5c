//! What a reader needs in order to trust the rest: the findings, and how the report was made.

use wco_ledger::{Finding, Level, Side, words};
use wco_report::{Method, ModelUse, PaymentTiming, Report};

use super::lists::bucket_name;
use crate::parts::{Block, Emphasis, Section, Table};

const FINDINGS: usize = 40;

pub fn findings(findings: &[Finding]) -> Section {
    let is_cut = findings.len() > FINDINGS;
    let table = Table::top("", findings, FINDINGS)
        .class("findings")
        .label("Level", |finding| match finding.level {
            Level::Error => "Error",
            Level::Warning => "Warning",
            Level::Info => "Note",
        })
        .text("Finding", |finding| finding.message.as_str())
        .emphasis(|finding| if finding.level == Level::Error { Emphasis::Alarm } else { Emphasis::None })
        .note(is_cut.then(|| "The workbook lists them all.".to_owned()));
    let clean =
        findings.is_empty().then(|| Block::Lead("The checks found nothing wrong or missing.".to_owned()));
    Section::new("findings", "Findings", clean.into_iter().chain([table.block()]))
}

pub fn section(report: &Report) -> Section {
    let cycle = "DSO is receivables net of tax over monthly revenue, times 30. DIO is inventory, and DPO is payables \
                 net of tax, over monthly cost of goods sold, times 30. Monthly is the mean of the last three \
                 actual months, or of as many as there are.";
    let made = report.created_at.strftime("%-d %b %Y at %H:%M UTC");
    let blocks = [
        Block::Points("Cycle", vec![cycle.to_owned()]),
        Block::Points("Forecast", report.forecast.method.clone()),
        collection_odds(report),
        Block::Points("Advice", advice(report.model.as_ref())),
        Block::Points("This run", vec![format!("Run {}, made on {made}.", report.run)]),
    ];
    Section::new("method", "Method", blocks)
}

fn collection_odds(report: &Report) -> Block {
    let odds = &report.forecast.collection_odds;
    let is_learned = |it: &PaymentTiming| {
        it.side == Side::Receivable && !matches!(it.method, Method::Terms | Method::AgingAndBank)
    };
    let use_of_them = report.forecast.timing.iter().any(is_learned).then(|| "This ledger’s own history dates its invoices, so these rates date only disputed ones, and help to price the roadmap.".to_owned());
    let mut table = Table::of("Collection rates: the share collected within", odds)
        .label("Age", |it| bucket_name(it.bucket));
    for weeks in odds.iter().take(1).flat_map(|it| it.within_weeks.keys()) {
        table = table.figure(&words::count(*weeks, "week"), |it| {
            it.within_weeks.get(weeks).copied().map(words::percent)
        });
    }
    table
        .note("Weeks count from the due date or, for an overdue invoice, from the books’ date.".to_owned())
        .note(use_of_them)
        .block()
}

fn advice(model: Option<&ModelUse>) -> Vec<String> {
    let Some(model) = model else {
        return vec![
            "Rules chose and wrote the advice. No model was asked, so nothing is scored.".to_owned(),
        ];
    };
    let ModelUse { provider, adviser, judge, calls, tokens, .. } = model;
    let [total, input, output, thinking] = [tokens.total, tokens.input, tokens.output, tokens.thinking]
        .map(|count| words::number(count as f64, 0));
    vec![
        "Code computed every figure. A model only chooses among priced actions and words the advice."
            .to_owned(),
        format!("The adviser was {adviser} and the judge {judge}, through {provider}."),
        format!(
            "{} used {total} tokens: {input} in, {output} out and {thinking} in thinking.",
            words::count(*calls, "call")
        ),
    ]
}
