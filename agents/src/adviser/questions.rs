//! The read-only questions that an adviser may ask, and the engine's answers.

use serde::Deserialize;
use wco_forecast::{Plan, WEEKS};
use wco_ledger::{Fact, Facts, Line, Money, Value};
use wco_llm::Schema;
use wco_report::{Agent, Inquiry, Query, Ranking};

use crate::analysis::Analysis;
use crate::lever::{Form, Lever, LeverId, LeverKind, Tuning};
use crate::text::Subject;

const FEWEST: usize = 3;
const MOST: usize = 5;

#[derive(Debug, Deserialize)]
pub(super) struct Asked {
    questions: Vec<Wire>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Wire {
    PartyHistory { party: String },
    ItemDemand { item: String },
    PriceLever { lever: String },
    Week { week: usize },
    Company { about: String },
}

/// Those on the shared menu that need no name, amount or day.
static OF_THE_COMPANY: [(&str, Query); 6] = [
    ("low_point", Query::WhyLowest { from: None, to: None }),
    ("categories", Query::Reconciliation),
    ("covenants", Query::Covenants),
    ("overdue", Query::Ranking { list: Ranking::MostOverdue }),
    ("slow_payers", Query::Ranking { list: Ranking::SlowestPayers }),
    ("excess", Query::Ranking { list: Ranking::ExcessItems }),
];

#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    About(Subject),
    Price(&'static LeverKind, Tuning),
    /// From 1.
    Week(usize),
    Company(&'static Query),
}

impl Question {
    /// Its name on the menu.
    pub fn tool(self) -> &'static str {
        match self {
            Question::About(Subject::Party(..)) => "party_history",
            Question::About(Subject::Item(_)) => "item_demand",
            Question::About(Subject::Payment(_)) => "schedule",
            Question::Price(..) => "price_lever",
            Question::Week(_) => "week",
            Question::Company(_) => "company",
        }
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Question) -> bool {
        match (self, other) {
            (Question::About(a), Question::About(b)) => a == b,
            (Question::Price(a, tuned_a), Question::Price(b, tuned_b)) => {
                (a.key, tuned_a) == (b.key, tuned_b)
            }
            (Question::Week(a), Question::Week(b)) => a == b,
            (Question::Company(a), Question::Company(b)) => a == b,
            _ => false,
        }
    }
}

/// What may be asked about.
pub(super) struct Menu {
    pub subjects: Vec<Subject>,
    pub tunings: Vec<(&'static LeverKind, Tuning)>,
}

impl Menu {
    pub fn schema(&self, analysis: &Analysis) -> Schema {
        let codes = |are_items: bool| {
            let subjects = self.subjects.iter().filter(move |subject| match subject {
                Subject::Party(..) => !are_items,
                Subject::Item(_) => are_items,
                Subject::Payment(_) => false,
            });
            Schema::choice(subjects.map(|&subject| analysis.aliases.code(subject)))
        };
        let levers = Schema::choice(
            self.tunings.iter().map(|&(kind, tuning)| LeverId::new(kind.key, tuning).to_string()),
        );
        let tunings = "A lever priced more cautiously: _half if it goes half as well, _later if it starts a month later, \
                       _largest for the largest few alone";
        let option = |ask: &str, field: &str, choices: Schema, description: &str| {
            Schema::object([("ask", Schema::choice([ask])), (field, choices)]).described(description)
        };
        let question = Schema::any_of(vec![
            option(
                "party_history",
                "party",
                codes(false),
                "A customer's or supplier's balance, terms and payment habits",
            ),
            option("item_demand", "item", codes(true), "An item's demand, cover and reorder point"),
            option("price_lever", "lever", levers, tunings),
            option(
                "week",
                "week",
                Schema::integer(1, WEEKS as i64),
                "One week of the forecast before the roadmap, by line",
            ),
            option(
                "company",
                "about",
                Schema::choice(OF_THE_COMPANY.iter().map(|it| it.0)),
                "A ranking, or the company's cash as a whole",
            ),
        ]);
        Schema::object([("questions", Schema::list(question, FEWEST, MOST))])
    }

    pub fn read(&self, analysis: &Analysis, asked: Asked) -> Vec<Question> {
        let read = |wire| match wire {
            Wire::PartyHistory { party: code } | Wire::ItemDemand { item: code } => {
                analysis.aliases.subject(&code).map(Question::About)
            }
            Wire::PriceLever { lever } => {
                let found = self
                    .tunings
                    .iter()
                    .find(|&&(kind, tuning)| LeverId::new(kind.key, tuning).as_str() == lever);
                found.map(|&(kind, tuning)| Question::Price(kind, tuning))
            }
            Wire::Week { week } => Some(Question::Week(week)),
            Wire::Company { about } => {
                OF_THE_COMPANY.iter().find(|it| it.0 == about).map(|it| Question::Company(&it.1))
            }
        };
        asked.questions.into_iter().filter_map(read).collect()
    }
}

/// What the rules ask about a lever: its largest party or item, and for cash flow the week of the low point.
pub(super) fn by_rules(analysis: &Analysis, lever: &Lever) -> Vec<Question> {
    let largest = lever.named.first().filter(|it| !matches!(it, Subject::Payment(_)));
    let largest = largest.copied().map(Question::About);
    let low_week = analysis.forecast.lowest.and_then(|low| analysis.forecast.week_of(low.date));
    let low_week = low_week.filter(|_| lever.agent() == Agent::CashFlow).map(|week| Question::Week(week + 1));
    [largest, low_week].into_iter().flatten().collect()
}

pub(super) struct Answer {
    pub question: Question,
    pub asked: String,
    /// Each with the words that introduce it.
    pub facts: Vec<(String, Fact)>,
    /// The lever that was priced.
    pub lever: Option<Lever>,
    /// An answer in words, with aliases.
    pub text: Option<String>,
}

impl Answer {
    pub fn to(question: Question, analysis: &Analysis, plan: &Plan) -> Answer {
        let short = |fact: Fact| {
            (fact.label.split_once(": ").map_or(fact.label.as_str(), |(_, rest)| rest).to_owned(), fact)
        };
        let (asked, facts, lever) = match question {
            Question::Company(query) => {
                let (asked, text) = analysis.look_up(query);
                return Answer { question, asked, facts: Vec::new(), lever: None, text: Some(text) };
            }
            Question::About(subject) => {
                let asked = format!("What do the books show of {}?", analysis.aliases.alias(subject));
                (asked, analysis.facts_of(subject).into_iter().map(short).collect(), None)
            }
            Question::Week(week) => {
                let names = ["end"].into_iter().chain(Line::ALL.map(Line::key)).chain([
                    "closing_cash",
                    "lowest_cash",
                    "low",
                ]);
                let facts =
                    names.filter_map(|name| analysis.facts.get(&format!("forecast.week_{week}.{name}")));
                (format!("What happens in week {week}?"), facts.cloned().map(short).collect(), None)
            }
            Question::Price(kind, tuning) => {
                let lever = Lever::build(kind, analysis, plan, &Form::tuned(tuning));
                let facts = lever.iter().flat_map(|lever| price_facts(lever, analysis, plan));
                let asked = format!(
                    "What is “{}” worth on its own {}?",
                    kind.key.replace('_', " "),
                    tuning.condition()
                );
                (asked, facts.map(|fact| (fact.label.to_lowercase(), fact)).collect(), lever)
            }
        };
        Answer { question, asked, facts, lever, text: None }
    }

    /// A price for one lever has no bearing on another.
    pub fn bears_on(&self, lever: &Lever) -> bool {
        match self.question {
            Question::Price(kind, _) => kind.key == lever.key() || kind.agent != lever.agent(),
            Question::About(_) | Question::Week(_) | Question::Company(_) => true,
        }
    }

    /// Written out now, because a lever's price changes once it has a place in the roadmap.
    pub fn record(&self, analysis: &Analysis) -> Inquiry {
        Inquiry {
            question: analysis.aliases.reveal(&self.asked),
            answer: analysis.aliases.reveal(&self.words(analysis)),
        }
    }

    pub fn words(&self, analysis: &Analysis) -> String {
        if let Some(text) = &self.text {
            return text.clone();
        }
        let part =
            |(words, fact): &(String, Fact)| format!("{words} {}", fact.value.words(analysis.currency()));
        let parts: Vec<_> = self.facts.iter().map(part).collect();
        let mut answer = if parts.is_empty() { "The books do not say".to_owned() } else { parts.join("; ") };
        if let Some(first) = answer.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        answer + "."
    }
}

fn price_facts(lever: &Lever, analysis: &Analysis, plan: &Plan) -> Vec<Fact> {
    let all = Facts::from(lever.facts());
    let price =
        ["cash", "cash_in_horizon", "profit", "saving"].map(|name| all.get(&lever.id.fact(name)).cloned());
    let with_it = plan.balances().into_iter().zip(lever.price.daily.balances(Money::ZERO));
    let with_it: Vec<_> = with_it.map(|(cash, more)| cash + more).collect();
    let lowest = analysis.engine.horizon.lowest(&with_it).map(|lowest| {
        Fact::new(
            lever.id.fact("lowest_cash"),
            "Lowest cash with it",
            Value::Money(lowest.cash),
            "The lowest day's close with this lever alone",
        )
    });
    price.into_iter().chain([lowest]).flatten().collect()
}
