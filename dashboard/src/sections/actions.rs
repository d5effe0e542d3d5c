//! A card for each recommendation.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Money, words};
use wco_report::{Assignment, Author, Dimension, Inquiry, Recommendation, Report, Score, State};

use super::governance;
use super::lists::{capitalised, signed_days, worklist};
use crate::parts::{Block, Figure, Figures, Section, Table};

const WORK_ITEMS: usize = 5;
const FACTS: usize = 10;

#[derive(Template)]
#[template(path = "action.html")]
pub struct Action {
    /// None for advice that is no step of the roadmap.
    number: Option<usize>,
    /// Why it is held back, and what a person decided before.
    remarks: Vec<String>,
    title: String,
    byline: [String; 5],
    figures: Figures,
    text: String,
    cautions: [(&'static str, Vec<String>); 3],
    inquiries: Vec<Inquiry>,
    tables: Vec<Table>,
    /// On the dashboard, which also folds the detail away.
    pub controls: Option<Controls>,
}

impl HtmlSafe for Action {}

#[derive(Template)]
#[template(path = "app/controls.html")]
pub struct Controls {
    pub id: String,
    pub state: State,
    pub may_decide: bool,
    /// The last word that a person had on it.
    pub decision: Option<String>,
    pub assignment: Option<Assignment>,
    pub has_worklist: bool,
}

impl HtmlSafe for Controls {}

pub fn section(report: &Report) -> Option<Section> {
    let card = |advice| Block::Action(Box::new(Action::new(report, advice)));
    let cards = report.recommendations.iter().map(card);
    (!report.recommendations.is_empty()).then(|| Section::new("actions", "Actions", cards))
}

impl Action {
    pub fn new(report: &Report, advice: &Recommendation) -> Action {
        let step = (1..).zip(report.steps()).find(|(_, (_, it))| it.id == advice.id);
        let money = |amount| words::money(amount, report.currency);
        let counted = |amount: Money| if amount.is_zero() { "None".to_owned() } else { money(amount) };
        let fact = |name| format!("lever.{}.{name}", advice.key);
        let once = advice.one_off_profit;
        let figures = [
            Some(Figure::known("One-off cash", counted(advice.cash_released)).fact(&fact("cash"))),
            Some(Figure::known("Yearly profit", counted(advice.annual_profit)).fact(&fact("profit"))),
            (!once.is_zero()).then(|| Figure::known("One-off profit", money(once))),
            advice.cost.filter(|cost| !cost.is_zero()).map(|cost| Figure::known("Cost", money(cost))),
            step.map(|(_, (step, _))| {
                Figure::new("Cycle, in days", step.ccc_days.map(signed_days), "Needs monthly figures")
            }),
            advice.score.as_ref().map(|score| {
                Figure::known("Judge’s score", format!("{} / 10", words::number(score.overall, 1)))
            }),
            Some(Figure::known("Confidence", capitalised(advice.confidence.key()))),
        ];
        let author = match advice.author {
            Author::Model => "the model",
            Author::Rules => "rules",
        };
        let tables = [
            Some(worklist("Worklist", &advice.worklist, WORK_ITEMS, report.currency)),
            Some(evidence(report, advice)),
            advice.score.as_ref().map(scores),
        ];
        let tables = tables.into_iter().flatten().chain(governance::tables(advice));
        Action {
            number: step.map(|(number, _)| number),
            remarks: [&advice.held_back, &advice.objection, &advice.earlier]
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
            title: advice.title.clone(),
            byline: [
                advice.standing().to_owned(),
                format!("Owner: {}", advice.owner),
                format!("{} to {}", words::date(advice.start), words::date(advice.complete)),
                advice.agent.label().to_owned(),
                format!("Advice by {author}"),
            ],
            figures: Figures(figures.into_iter().flatten().collect()),
            text: advice.text.clone(),
            cautions: [
                ("Assumptions", advice.assumptions.clone()),
                ("Risks", advice.risks.clone()),
                ("The case against, by the model", Vec::from_iter(advice.case_against.clone())),
            ],
            inquiries: advice.inquiries.clone(),
            controls: None,
            tables: tables.filter(|table| !table.is_empty()).collect(),
        }
    }
}

fn evidence(report: &Report, advice: &Recommendation) -> Table {
    let facts: Vec<_> = advice.evidence.iter().map(|id| (id, report.facts.get(id.as_str()))).collect();
    Table::top("Evidence", &facts, FACTS)
        .class("evidence")
        .text("Fact", |(_, fact)| fact.map(|fact| fact.label.as_str()))
        .text("Id", |(id, _)| id.as_str())
        .figure("Value", |(_, fact)| fact.map(|fact| fact.value.words(report.currency)))
        .facts(|(id, _)| Some(id.to_string()))
        .dash("the report does not hold that fact")
        .table()
}

fn scores(score: &Score) -> Table {
    Table::of(format!("Judge’s score: {} out of 10", words::number(score.overall, 2)), &Dimension::ALL)
        .class("scores")
        .label("Dimension", |dimension| dimension.label())
        .text("Reason", |&dimension| score.reason(dimension))
        .figure("Weight", |dimension| format!("{}%", dimension.weight_percent()))
        .figure("Score", |&dimension| score.mark(dimension).to_string())
        .note(format!("Judged by {}, with rubric {}.", score.judge, score.rubric))
        .table()
}
