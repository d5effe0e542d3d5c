//! `wco inspect`

use std::path::PathBuf;

use serde::Serialize;
use wco_ledger::{Currency, Level, words};
use wco_report::{Inspection, RowTally, StatementSummary};

use super::Context;
use crate::terminal::{self, MISSING, Page, Tone};

#[derive(clap::Args)]
pub struct Args {
    /// An export, a workbook or a bank statement. Settings and layouts in its folder apply
    file: PathBuf,
    #[command(flatten)]
    model: super::ModelArgs,
}

#[derive(Serialize)]
struct Found<'a> {
    #[serde(flatten)]
    first: &'a Inspection,
    other_sheets: &'a [Inspection],
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (inspections, fault) = wco_orchestrator::inspect(&args.file)?;
    // Figures with rows missing would be taken for the file's.
    if let (Some((first, other_sheets)), false) = (inspections.split_first(), fault.is_some() && context.json)
    {
        context.show(&Found { first, other_sheets }, |_| page(&inspections, fault.is_none()))?;
        if !context.json
            && let Some(path) = wco_orchestrator::write_starter_layout(&args.file, first)?
        {
            terminal::say(&format!(
                "Wrote {}. Fill in its columns, and inspect the file again.",
                path.display()
            ));
        }
        if !context.json
            && let Some(suggested) = wco_orchestrator::suggest_columns(
                &context.environment,
                &args.model.choice(),
                &args.file,
                first,
            )
            .await?
        {
            let columns: Vec<_> =
                suggested.columns.iter().map(|(heading, field)| format!("{heading} as {field}")).collect();
            terminal::say(&format!(
                "A model suggests, for you to confirm in the layout: {}.",
                columns.join(", ")
            ));
        }
    }
    Ok(fault.map_or(Ok(()), Err)?)
}

fn page(inspections: &[Inspection], is_sound: bool) -> Page {
    let mut page = Page::default();
    for it in inspections {
        page.heading(
            &it.sheet.as_ref().map_or(it.file.clone(), |sheet| format!("{}, sheet {sheet}", it.file)),
        );
        if let Some(layout) = &it.layout {
            page.paragraph(&format!("Read as {}, from {layout}.", it.kind));
        }
        lines(it, is_sound)
            .iter()
            .for_each(|(lead, text)| page.item(Tone::Plain, &format!("{lead:<10}"), text));
        if !it.statements.is_empty() {
            page.table(
                &["Account", "Currency", "To", ">Opening", ">Entries", ">Closing", "Adds up"],
                it.statements.iter().map(row),
            );
        }
        for finding in &it.findings {
            page.item(
                if finding.level == Level::Error { Tone::Bad } else { Tone::Caution },
                "! ",
                &finding.message,
            );
        }
    }
    page
}

fn lines(it: &Inspection, is_sound: bool) -> Vec<(&'static str, String)> {
    let (RowTally { details, structure, left_out, rejected }, cents) =
        (it.tally, |amount| words::cents(amount, Currency::USD));
    let total = it.balance.filter(|_| is_sound).map(|balance| {
        let check = match it.difference {
            None => "The file has no total of its own to check it by.".to_owned(),
            Some(difference) if difference.is_zero() => "The file's own total agrees.".to_owned(),
            Some(difference) => format!("The file's own total differs by {}.", cents(difference)),
        };
        format!("{} in {}. {check}", cents(balance), words::count(it.rows, "record"))
    });
    let listed = |texts: Vec<String>| (!texts.is_empty()).then(|| texts.join(", "));
    let lines = [
        ("Total", total),
        ("As of", it.as_of.map(words::date)),
        ("Rows", (structure > 0).then(|| format!("{details} of detail, {structure} of headings and totals, {left_out} left out, {rejected} unreadable"))),
        ("Columns", listed(it.columns.iter().map(|(field, heading)| if heading == field { heading.clone() } else { format!("{heading} as {field}") }).collect())),
        ("Headings", listed(it.headers.clone())),
    ];
    lines.into_iter().filter_map(|(lead, text)| Some((lead, text?))).collect()
}

fn row(it: &StatementSummary) -> Vec<String> {
    let verdict = it.reconciles.map(|is_sound| if is_sound { "yes" } else { "no" }.to_owned());
    let cells = [
        Some(it.account.clone()),
        Some(it.currency.clone()),
        it.closed_on.map(words::date),
        it.opening.clone(),
        Some(it.entries.to_string()),
        it.closing.clone(),
        verdict,
    ];
    cells.map(|cell| cell.filter(|it| !it.is_empty()).unwrap_or_else(|| MISSING.to_owned())).into()
}
