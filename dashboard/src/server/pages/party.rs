//! One customer, supplier or item: its figures, history, documents, steps, notes and letters.

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;
use wco_ledger::{About, Adjustment, InventoryKind, Side, SupplierMark, words};
use wco_orchestrator::{CellRow, OpenRun};
use wco_report::{LetterKind, PartyNote, Recommendation, Report, Role, State, WorkItem};

use super::forecast::Rows;
use super::pager::Position;
use super::roadmap::{Adjust, Adjustments};
use super::{Frame, Shown, Which, address};
use crate::charts::LineChart;
use crate::parts::{Cell, Figure, Figures, Table};
use crate::server::failure::Failure;
use crate::server::guard::Visitor;

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

type Asked = (Query<Which>, Query<Named>, Query<Position>);

#[derive(Template)]
#[template(path = "app/party.html")]
struct Party {
    about: About,
    name: String,
    standing: String,
    figures: Figures,
    chart: Option<LineChart>,
    documents: Option<Rows>,
    steps: Table,
    /// For each step that it is in and that takes one.
    forms: Vec<Adjust>,
    adjustments: Adjustments,
    notes: Vec<PartyNote>,
    letters: Vec<(String, &'static str)>,
    category: Option<String>,
    may_change: bool,
}

pub async fn customer(visitor: Visitor, asked: Asked) -> Shown {
    page(About::Customer, Some(Side::Receivable), visitor, asked).await
}

pub async fn supplier(visitor: Visitor, asked: Asked) -> Shown {
    page(About::Supplier, Some(Side::Payable), visitor, asked).await
}

pub async fn item(visitor: Visitor, asked: Asked) -> Shown {
    page(About::Item, None, visitor, asked).await
}

async fn page(about: About, side: Option<Side>, visitor: Visitor, (which, named, position): Asked) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Ledgers", &visitor).await };
    let (report, history) = (run.report(), visitor.workspace.history());
    let (name, facts) = run.subject(about.noun(), &named.name).await?;
    let figure = |fact: &wco_ledger::Fact| {
        let label = words::capitalised(fact.label.rsplit_once(": ").map_or(&fact.label, |(_, own)| own));
        Figure::known(&label, fact.value.words(report.currency)).fact(fact.id.as_str())
    };
    let steps = steps(report, about, &name);
    let may_change = visitor.workspace.member.role >= Role::Analyst;
    let path = format!("/{}", about.noun());
    let documents = match side {
        Some(side) => Some(Rows::new(
            documents(&run, side, &name).await?,
            "Open",
            report,
            &visitor,
            position.skip(),
            |count| position.pager(count, true, &path, &[("run", which.name()), ("name", &name)]),
        )),
        None => None,
    };
    let is_own = |it: &Adjustment| it.about == about && it.name == name;
    let page = Party {
        about,
        standing: standing(report, about, &name),
        figures: Figures(facts.iter().map(figure).collect()),
        chart: chart(&run, side, &name).await?,
        documents,
        steps: Table::of("", &steps)
            .text("Step", |(advice, _)| {
                Cell::Link(advice.title.clone(), address("/roadmap", &[("run", which.name())]))
            })
            .label("State", |(advice, _)| advice.standing())
            .text("What", |(_, items)| {
                if let [one] = items[..] { one.note.clone() } else { words::count(items.len(), "document") }
            })
            .figure("Amount", |(_, items)| words::whole(items.iter().map(|it| it.amount).sum()))
            .table(),
        forms: steps
            .iter()
            .filter(|_| may_change)
            .filter_map(|(advice, _)| Adjust::new(advice, Some(&name)))
            .collect(),
        adjustments: Adjustments {
            all: history.adjustments().await?.into_iter().filter(is_own).collect(),
            may_change,
        },
        notes: history.notes().await?.into_iter().filter(|it| it.about == about && it.name == name).collect(),
        letters: letters(&run, side, &name, &which).await?,
        category: run.category_of(&name).await?.filter(|_| about == About::Item),
        may_change,
        name: name.clone(),
    };
    Frame { title: &name, visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}

fn standing(report: &Report, about: About, name: &str) -> String {
    let words = match about {
        About::Customer => report.receivables.customers.iter().find(|it| it.name == name).map(|it| {
            let loss = it
                .expected_loss
                .map(|loss| format!(", with an expected loss of {}", words::money(loss, report.currency)));
            crate::sections::receivables::habit(it) + &loss.unwrap_or_default()
        }),
        About::Supplier => report
            .payables
            .suppliers
            .iter()
            .find(|it| it.name == name)
            .map(|it| it.segment_words().to_owned()),
        About::Item | About::Category => report.inventory.items.iter().find(|it| it.sku == name).map(|it| {
            let all = [it.description.as_str(), InventoryKind::label(it.kind), it.status.label()];
            all.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" · ")
        }),
    };
    words.unwrap_or_default()
}

fn steps<'a>(report: &'a Report, about: About, name: &str) -> Vec<(&'a Recommendation, Vec<&'a WorkItem>)> {
    let own = |advice: &'a Recommendation| {
        let is_of_kind = wco_orchestrator::adjustable(&advice.key).is_some_and(|it| it.about == about);
        let is_own = |it: &&WorkItem| {
            if about == About::Item { it.sku.as_deref() == Some(name) } else { it.name == name }
        };
        let items: Vec<_> = advice.worklist.items.iter().filter(is_own).collect();
        (is_of_kind && advice.state != State::Rejected && !items.is_empty()).then_some((advice, items))
    };
    report.recommendations.iter().filter_map(own).collect()
}

async fn chart(run: &OpenRun, side: Option<Side>, name: &str) -> Result<Option<LineChart>, Failure> {
    let history = run.history_of(side, name).await?;
    let from = history.volume.iter().position(|&it| it != 0.0).unwrap_or(usize::MAX);
    let months: Vec<_> = history
        .months
        .iter()
        .skip(from)
        .map(|it| it.last_day().civil().strftime("%b %Y").to_string())
        .collect();
    let series = vec![
        ("Balance", history.balance.iter().skip(from).map(|it| it.map(|it| it.to_f64())).collect()),
        (
            if side.is_some() { "Invoiced" } else { "Units used" },
            history.volume.iter().skip(from).copied().map(Some).collect(),
        ),
    ];
    Ok(LineChart::new("By month, as far as the books show", &months, series, |it| words::number(it, 0)))
}

async fn documents(run: &OpenRun, side: Side, name: &str) -> Result<Vec<CellRow>, Failure> {
    let row = |it: &wco_report::ExpectedDocument| CellRow {
        name: format!("Due {}", words::date(it.due)),
        party: None,
        document: it.open.is_positive().then(|| wco_orchestrator::CellDocument {
            side,
            party: it.party.clone(),
            number: it.number.clone(),
            entity: None,
        }),
        date: it.expected_on,
        why: it.why.clone(),
        amount: it.open,
    };
    let all = run.documents(side).await?;
    let mut own: Vec<_> = all.iter().filter(|it| it.party == name).collect();
    own.sort_by_key(|it| it.due);
    Ok(own.into_iter().map(row).collect())
}

async fn letters(
    run: &OpenRun,
    side: Option<Side>,
    name: &str,
    which: &Which,
) -> Result<Vec<(String, &'static str)>, Failure> {
    let mut links = Vec::new();
    for kind in LetterKind::ALL.into_iter().filter(|it| Some(it.side()) == side) {
        if !run.letters(kind, Some(name)).await?.is_empty() {
            links.push((
                address("/letters", &[("run", which.name()), ("kind", kind.key()), ("party", name)]),
                kind.label(),
            ));
        }
    }
    Ok(links)
}
