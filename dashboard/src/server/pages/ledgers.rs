//! The three ledgers with their lists.

use askama::Template;
use askama::filters::HtmlSafe;
use axum::extract::Query;
use serde::Deserialize;
use wco_orchestrator::OpenRun;
use wco_report::Report;

use super::pager::{Pager, Position, ROWS};
use super::{Frame, Shown, Which, address};
use crate::parts::{Section, Traced};
use crate::sections;
use crate::server::failure::Failure;
use crate::server::guard::Visitor;
use crate::server::listing::{Head, Selection};
use crate::server::lists::List;

#[derive(Deserialize)]
pub struct Tab {
    list: Option<List>,
}

type Asked = (Query<Which>, Query<Tab>, Query<Selection>, Query<Position>);

#[derive(Template)]
#[template(path = "app/sections.html")]
struct Sections {
    above: Section,
    listed: Option<Listed>,
    below: Vec<Section>,
}

#[derive(Template)]
#[template(path = "app/listed.html")]
struct Listed {
    list: List,
    tabs: Vec<(List, String)>,
    run: String,
    selection: Selection,
    export: String,
    /// With the address that sorts by each, and how it is sorted now.
    heads: Vec<(Head, String, &'static str)>,
    rows: Vec<Vec<Traced>>,
    pager: Pager,
}

impl HtmlSafe for Listed {}

pub async fn receivables(visitor: Visitor, asked: Asked) -> Shown {
    ledger("Receivables", &[List::Customers, List::Invoices], sections::receivables::section, visitor, asked)
        .await
}

pub async fn payables(visitor: Visitor, asked: Asked) -> Shown {
    ledger(
        "Payables",
        &[List::Suppliers, List::Bills, List::Discounts],
        sections::payables::section,
        visitor,
        asked,
    )
    .await
}

pub async fn inventory(visitor: Visitor, asked: Asked) -> Shown {
    ledger("Inventory", &[List::Items], sections::inventory::section, visitor, asked).await
}

async fn ledger(
    title: &'static str,
    lists: &[List],
    section: fn(&Report, sections::Lists) -> Section,
    visitor: Visitor,
    asked: Asked,
) -> Shown {
    let Some(run) = asked.0.open(&visitor).await? else { return Frame::empty(title, &visitor).await };
    let [above, below] = section(run.report(), sections::Lists::Omitted).split();
    let listed = Listed::new(&format!("/{}", title.to_lowercase()), lists, &run, &asked).await?;
    let page = Sections { above, listed: Some(listed), below: vec![below] };
    Frame { title, visitor: &visitor, which: &asked.0, run: Some(&run) }.show(&page).await
}

impl Listed {
    async fn new(
        path: &str,
        lists: &[List],
        run: &OpenRun,
        (which, tab, selection, position): &Asked,
    ) -> Result<Listed, Failure> {
        let list = tab.list.filter(|list| lists.contains(list)).unwrap_or(lists[0]);
        let open = list.of(run).await?;
        let selected = open.select(selection, position.skip(), ROWS)?;
        let view =
            [("run", which.name()), ("list", list.key()), ("q", &selection.q), ("sort", &selection.sort)];
        let head = |head: &Head| {
            let (up, down) = (head.key.to_owned(), format!("-{}", head.key));
            let (next, now) = match &selection.sort {
                sort if *sort == up => (down, "ascending"),
                sort if *sort == down => (up, "descending"),
                _ => (if head.class == "figure" { down } else { up }, "none"),
            };
            (*head, address(path, &[&view[..3], &[("sort", &next)]].concat()), now)
        };
        Ok(Listed {
            list,
            tabs: lists
                .iter()
                .map(|&list| (list, address(path, &[("run", which.name()), ("list", list.key())])))
                .collect(),
            run: which.name().to_owned(),
            selection: selection.0.clone(),
            export: format!("/api/runs/{}/lists/{}/csv", run.report().run, list.key()),
            heads: selected.heads.iter().map(head).collect(),
            rows: selected.cells(run.report().currency),
            pager: position.pager(selected.count, true, path, &view),
        })
    }
}
