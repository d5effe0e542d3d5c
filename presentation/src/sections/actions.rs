//! A card for each recommendation.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Money, words};
use wco_report::{Author, Dimension, Funding, Inquiry, Recommendation, Report, Score, State};

use super::governance;
use super::lists::{capitalised, signed_days, worklist};
use crate::parts::{Block, Figure, Figures, Plain, Section, Table};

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
    cautions: [(&'static str, Vec<String>); 4],
    inquiries: Vec<Inquiry>,
    tables: Vec<Table>,
    /// Its place among the report's recommendations, from 1.
    pub place: usize,
    /// A template's output, on the dashboard, which also folds the detail away.
    pub controls: Option<String>,
}

impl HtmlSafe for Action {}

pub fn section(report: &Report) -> Option<Section> {
    let cards = Action::all(report).map(|it| Block::Action(Box::new(it)));
    (!report.recommendations.is_empty()).then(|| Section::new("actions", "Actions", cards))
}

impl Action {
    /// Without those that are rejected, or funding that is no longer needed.
    pub fn all(report: &Report) -> impl Iterator<Item = Action> {
        let is_live = |it: &Recommendation| {
            it.state != State::Rejected && (it.key != Funding::KEY || report.funding_needed().is_some())
        };
        (1..)
            .zip(&report.recommendations)
            .filter(move |(_, it)| is_live(it))
            .map(|(place, it)| Action::new(report, it, place))
    }

    pub fn is_step(&self) -> bool {
        self.number.is_some()
    }

    /// It is numbered by its place, by which a command names it.
    pub(crate) fn plain(&self, with_details: bool) -> Vec<Plain> {
        let item = |label: &str, text: &str| Plain::Item(format!("    {label}"), text.to_owned());
        let mut parts = vec![Plain::Item(format!("{:>2}. ", self.place), self.title.clone())];
        let lines = [self.figures.in_words(), self.byline[..3].join(" · ")];
        parts.extend(lines.iter().chain(&self.remarks).filter(|it| !it.is_empty()).map(|it| item("", it)));
        if with_details {
            parts.push(item(&format!("{}: ", self.byline[4]), &self.text));
            for (heading, points) in self.cautions.iter().filter(|it| !it.1.is_empty()) {
                parts.push(item("", heading));
                parts.extend(points.iter().map(|it| item("- ", it)));
            }
            parts.extend(
                self.inquiries.iter().map(|it| item("Asked: ", &format!("{} {}", it.question, it.answer))),
            );
            parts.extend(self.tables.iter().flat_map(Table::plain));
            parts.push(Plain::Text(String::new()));
        }
        parts
    }

    fn new(report: &Report, advice: &Recommendation, place: usize) -> Action {
        let step = (1..).zip(report.steps()).find(|(_, (_, it))| it.id == advice.id);
        let days = step.map(|(_, (step, _))| step.ccc_days);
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
            remarks: [
                advice.held_back.as_ref(),
                advice.objection.as_ref(),
                advice.earlier.as_ref().filter(|_| advice.state != State::Locked),
            ]
            .into_iter()
            .flatten()
            .cloned()
            .collect(),
            title: advice.title.clone(),
            byline: [
                decision(advice),
                format!("Owner: {}", advice.who()),
                format!("From {}, due {}", words::date(advice.start), words::date(advice.due())),
                advice.agent.label().to_owned(),
                format!("Advice by {author}"),
            ],
            figures: figures(report, advice, days),
            place,
            text: advice.text.clone(),
            cautions: [
                ("Assumptions", advice.assumptions.clone()),
                ("Risks", advice.risks.clone()),
                ("The case against, by the model", Vec::from_iter(advice.case_against.clone())),
                (
                    "The model’s advice",
                    Vec::from_iter(
                        advice
                            .advised
                            .as_ref()
                            .map(|it| format!("On the books of {}: {}", words::date(it.as_of), it.text)),
                    ),
                ),
            ],
            inquiries: advice.inquiries.clone(),
            controls: None,
            tables: tables.filter(|table| !table.is_empty()).collect(),
        }
    }
}

/// `days` is none for advice that is no step.
fn figures(report: &Report, advice: &Recommendation, days: Option<Option<f64>>) -> Figures {
    let money = |label, amount: Money, fact| {
        (!amount.is_zero())
            .then(|| Figure::known(label, words::money(amount, report.currency)).fact(&advice.fact(fact)))
    };
    let once = advice.one_off_profit;
    let moved = advice.worklist.total;
    let figures = [
        money("One-time cash release", advice.cash_released, "cash"),
        money("Moved", moved, "total")
            .filter(|_| days.is_some() && advice.cash_released.is_zero() && once.is_zero()),
        money("Annual profit", advice.annual_profit, "profit"),
        money("Notional, a year", advice.notional_savings, "notional"),
        if once.is_negative() {
            money("One-time cost", -once, "loss")
        } else {
            money("One-time saving", once, "saving")
        },
        days.filter(|&it| it != Some(0.0))
            .map(|it| Figure::new("Cycle, in days", it.map(signed_days), "Needs monthly figures")),
        advice
            .score
            .as_ref()
            .map(|score| Figure::known("Judge’s score", format!("{} / 10", words::number(score.overall, 1)))),
        Some(Figure::known("Confidence", capitalised(advice.confidence.key()))),
    ];
    Figures(figures.into_iter().flatten().collect())
}

/// A person's last word on it, with its own date.
fn decision(advice: &Recommendation) -> String {
    let Some(last) = advice.moves.last().filter(|it| it.by_person && it.to == State::Locked) else {
        return advice.standing().to_owned();
    };
    let why = Some(last.why.as_str()).filter(|&it| it != "Accepted.").map(|it| format!(": {it}"));
    format!("Accepted by {} on {}{}", last.by, last.at.strftime("%-d %b %Y"), why.unwrap_or_default())
}

fn evidence(report: &Report, advice: &Recommendation) -> Table {
    let facts: Vec<_> = advice.evidence.iter().map(|id| (id, report.facts.get(id.as_str()))).collect();
    Table::top("Evidence", &facts, FACTS)
        .class("evidence")
        .text("Fact", |(_, fact)| fact.map(|fact| fact.label.as_str()))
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
