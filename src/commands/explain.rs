//! `wco explain`

use wco_ledger::{Currency, Fact, Value, words};
use wco_report::{Explanation, RowSet};

use super::{CompanyArg, Context};
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    /// A run's id, its start or end, or `latest`
    run: String,
    /// A figure's id, such as ccc.dso, `customer.NAME.overdue` or `item.SKU.reorder_point`. Without one, all are listed
    fact: Option<String>,
    /// The most rows to show from each source
    #[arg(long, default_value_t = 20)]
    rows: usize,
    #[command(flatten)]
    company: CompanyArg,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let run = args.company.run(context, &args.run).await?;
    let report = run.report();
    match args.fact {
        Some(id) => context.show(&run.explain(&id, 0, args.rows).await?, page),
        None => context.show(&report.facts, |facts| {
            let mut page = Page::default();
            let row =
                |fact: &Fact| vec![fact.id.to_string(), exact(fact, report.currency), fact.label.clone()];
            page.table(&["Figure", ">Value", "Meaning"], facts.iter().map(row));
            page
        }),
    }
}

fn page(explanation: &Explanation) -> Page {
    let Explanation { fact, inputs, rows, currency, .. } = explanation;
    let mut page = Page::default();
    page.title(&format!("{}: {}", fact.label, exact(fact, *currency)));
    page.paragraph(&format!("{}.", fact.method));
    if !inputs.is_empty() {
        page.heading("Computed from");
        let row = |input: &Fact| vec![input.id.to_string(), exact(input, *currency), input.method.clone()];
        page.table(&["Figure", ">Value", "~Method"], inputs.iter().map(row));
    }
    rows.iter().for_each(|set| row_set(&mut page, set, *currency));
    page
}

fn row_set(page: &mut Page, set: &RowSet, currency: Currency) {
    page.heading(&set.title);
    let is_figure = |cell: &str| cell.chars().all(|it| it.is_ascii_digit() || ",.−%".contains(it));
    let column = |(at, name): (usize, &String)| {
        let is_figures =
            !["Number", "SKU"].contains(&name.as_str()) && set.rows.iter().all(|row| is_figure(&row[at]));
        format!("{}{name}", if is_figures { ">" } else { "" })
    };
    let columns: Vec<_> = set.columns.iter().enumerate().map(column).collect();
    page.table(&columns, set.rows.iter().cloned());
    let total = set
        .total
        .map(|total| format!(", totalling {}", words::exact_money(total, currency)))
        .unwrap_or_default();
    let shown = match set.rows.len() {
        shown if shown < set.count => format!(" {shown} are shown; `--rows` shows more."),
        _ => String::new(),
    };
    page.aside(&format!("{}{total}.{shown}", words::count(set.count, "row")));
}

fn exact(fact: &Fact, currency: Currency) -> String {
    match fact.value {
        Value::Money(amount) => words::exact_money(amount, currency),
        other => other.words(currency),
    }
}
