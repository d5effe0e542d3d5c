//! One agent's two rounds with its adviser: expand, then compress.

use tracing::field::Empty;
use tracing::{Span, info_span};
use wco_forecast::{Plan, WEEKS};
use wco_ledger::{Category, Facts, Finding, FindingCode, words};
use wco_llm::{AskError, Cause, Failure, Request, Role, Schema, Session};
use wco_report::{Agent, Query};

use super::composing;
use super::questions::{self, Answer, Asked, Menu, Question};
use super::reply::{self, Reply};
use crate::advice::{Advice, Counsel};
use crate::analysis::Analysis;
use crate::lever::Lever;
use crate::notes::{self, Note};
use crate::text::{Brief, Draft, guard};

/// The brief gives this many of each leading party's or item's facts. The rest take a question.
const HEADLINE_FACTS: usize = 2;
const MOST_REHEARSED_QUESTIONS: usize = 5;

#[derive(Clone, Copy)]
pub enum Adviser<'a> {
    Rules,
    /// `instruction` is the agent's whole system instruction.
    Model {
        session: &'a Session,
        instruction: &'a str,
    },
}

pub(crate) struct Consultation<'a> {
    analysis: &'a Analysis,
    /// What the agent's own levers are priced on.
    plan: &'a Plan<'a>,
    agent: Agent,
    levers: Vec<Lever>,
    pub brief: Brief,
    /// Other agents' levers, for the adviser to put in order.
    pub steps: Vec<Lever>,
    answers: Vec<Answer>,
    findings: Vec<Finding>,
    is_vetoed: bool,
}

impl<'a> Consultation<'a> {
    pub fn new(
        analysis: &'a Analysis,
        plan: &'a Plan<'a>,
        agent: Agent,
        levers: Vec<Lever>,
    ) -> Consultation<'a> {
        let mut brief = analysis.brief(agent);
        for subject in analysis.subjects(agent) {
            brief.facts(analysis.facts_of(subject).iter().take(HEADLINE_FACTS));
        }
        if agent == Agent::CashFlow {
            brief.facts(
                (1..=WEEKS)
                    .filter_map(|week| analysis.facts.get(&format!("forecast.week_{week}.lowest_cash"))),
            );
        }
        let mut findings = Vec::new();
        let admit = |lever| analysis.admit(lever).map_err(|left_out| findings.push(left_out)).ok();
        let levers = levers.into_iter().filter_map(admit).collect();
        Consultation {
            analysis,
            plan,
            agent,
            levers,
            brief,
            steps: Vec::new(),
            answers: Vec::new(),
            findings,
            is_vetoed: false,
        }
    }

    /// `peers` is the counsel of the agents before this one.
    pub async fn hold(mut self, adviser: Adviser<'_>, peers: &[Counsel]) -> Counsel {
        self.brief.heading("Your levers, each priced on its own");
        for lever in &self.levers {
            describe(&mut self.brief, lever);
        }
        let reply = match adviser {
            Adviser::Model { session, instruction } if !self.levers.is_empty() => {
                if self.agent == Agent::CashFlow {
                    describe_cash(self.analysis, &mut self.brief);
                }
                self.read_notes(peers);
                self.consult(session, instruction).await
            }
            Adviser::Model { .. } | Adviser::Rules => None,
        };
        let dropped = reply
            .as_ref()
            .and_then(|reply| reply.dropped(&self.brief, &self.steps, self.analysis.currency()));
        let composed = reply
            .iter()
            .flat_map(|it| &it.own_actions)
            .map(|it| it.advice(self.analysis, self.plan, self.agent, &self.brief));
        let composed: Vec<_> =
            composed.filter_map(|it| it.map_err(|why| self.findings.push(why)).ok()).collect();
        let (picks, order) = reply.map(|reply| (reply.recommendations, reply.order)).unwrap_or_default();

        let mut advice: Vec<Advice> = Vec::new();
        let is_new =
            |advice: &[Advice], lever: &Lever| advice.iter().all(|other| other.lever.key() != lever.key());
        for pick in picks {
            if let Some(lever) =
                self.choices().find(|lever| lever.id.as_str() == pick.lever && is_new(&advice, lever))
            {
                let answers = self.answers.iter().filter(|answer| answer.bears_on(lever));
                advice.push(pick.advice(
                    lever.clone(),
                    &self.brief,
                    answers.map(|it| it.record(self.analysis)).collect(),
                ));
            }
        }
        // A weak model must not be able to hide cash, so what it passes over stays as the rules' advice.
        let mut facts: Facts = self.brief.listed().clone();
        for lever in &self.levers {
            if is_new(&advice, lever) {
                let asked = questions::by_rules(self.analysis, lever).into_iter();
                let answers: Vec<_> = asked.map(|question| self.answer(question)).collect();
                facts.extend(answers.iter().flat_map(|answer| &answer.facts).map(|(_, fact)| fact.clone()));
                advice.push(Advice::by_rules(
                    lever.clone(),
                    answers.iter().map(|it| it.record(self.analysis)).collect(),
                ));
            }
        }
        advice.extend(composed);
        let step = |id: &String| {
            self.steps.iter().find(|lever| lever.id.as_str() == id).map(|lever| lever.id.clone())
        };
        let order = order.iter().filter_map(step).collect();
        let notes = self.write_notes(&advice, &facts);
        Counsel {
            advice,
            facts,
            order,
            dropped,
            notes,
            findings: self.findings,
            vetoed: self.is_vetoed.then_some(self.agent),
        }
    }

    /// Searches by this agent's levers; the cash-flow agent, by the steps that it is to order too. This run's
    /// notes are searched apart, or earlier runs' on the same levers would crowd them out.
    fn read_notes(&mut self, peers: &[Counsel]) {
        let titles = self.levers.iter().chain(&self.steps).map(|lever| lever.title.without_figures());
        let query = titles.collect::<Vec<_>>().join(". ");
        let of_peers = (!peers.is_empty())
            .then(|| ("other advisers", peers.iter().flat_map(|peer| &peer.notes).collect()));
        let of_earlier_runs = ("earlier runs", self.analysis.memory.notes.iter().collect::<Vec<_>>());
        for (source, notes) in of_peers.into_iter().chain([of_earlier_runs]) {
            let title = format!("notes from {source}");
            let span =
                info_span!("notes", kind = "RETRIEVER", title, input = query, documents = Empty).entered();
            let found = notes::search(&notes, &query);
            span.record("documents", serde_json::to_string(&found).ok());
            if !found.is_empty() {
                self.brief.heading(&format!("Notes from {source}, the most relevant first"));
                found.iter().for_each(|note| self.brief.quote(note.id, note.content));
            }
        }
    }

    fn write_notes(&self, advice: &[Advice], facts: &Facts) -> Vec<Note> {
        let note = |advice: &Advice| {
            let risk = advice.risks.last().map(|risk| format!(" Risk: {risk}")).unwrap_or_default();
            let text = Draft::new(&format!(
                "{}, with {} confidence. {}{risk}",
                advice.lever.title,
                advice.confidence.key(),
                advice.text
            ));
            Note::new(
                format!("{}.{}", self.agent.key(), advice.lever.key()),
                &text.fill(facts, self.analysis.currency()),
            )
        };
        let notes: Vec<_> = advice.iter().map(note).collect();
        Span::current()
            .record("output", notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("\n\n"));
        notes
    }

    async fn consult(&mut self, session: &Session, instruction: &str) -> Option<Reply> {
        let menu = self.menu();
        let request = self.request("expand", instruction, menu.schema(self.analysis), "Ask your questions.");
        let asked = match session.ask(Role::Adviser, request, |_: &Asked| Ok(())).await {
            Ok(asked) | Err(AskError::Rejected { reply: asked, .. }) => menu.read(self.analysis, asked),
            Err(AskError::Failed(failure)) => return self.failed(&failure),
            // The rules' questions stand in, to show what a second request looks like.
            Err(AskError::Rehearsal) => {
                let asked = self.levers.iter().flat_map(|lever| questions::by_rules(self.analysis, lever));
                asked.take(MOST_REHEARSED_QUESTIONS).collect()
            }
        };
        self.answer_all(asked);

        let schema = reply::schema(
            &self.choices().collect::<Vec<_>>(),
            self.levers.len(),
            &self.steps,
            composing::schema(self.analysis, self.agent),
        );
        let request = self.request("compress", instruction, schema, "Give your recommendations.");
        match session
            .ask(Role::Adviser, request, |reply: &Reply| guard(Some(self.agent), || reply.check(&self.brief)))
            .await
        {
            Ok(reply) => Some(reply),
            Err(AskError::Rejected { reply, .. }) => {
                let message = format!(
                    "The model's {} advice was empty, or held figures or names that are not in the books, even after a \
                     repair. There, the rules' wording is shown instead.",
                    self.agent.label().to_lowercase()
                );
                self.findings.push(Finding::warning(FindingCode::ModelUngrounded, message));
                self.is_vetoed = true;
                Some(reply)
            }
            Err(AskError::Failed(failure)) => self.failed(&failure),
            Err(AskError::Rehearsal) => None,
        }
    }

    fn menu(&self) -> Menu {
        let mut subjects = self.analysis.subjects(self.agent);
        subjects.extend(self.levers.iter().flat_map(|lever| &lever.named));
        let kinds = self.levers.iter().chain(&self.steps).map(|lever| lever.kind);
        Menu {
            subjects,
            tunings: kinds.flat_map(|kind| kind.tunings.iter().map(move |&tuning| (kind, tuning))).collect(),
        }
    }

    fn answer_all(&mut self, asked: Vec<Question>) {
        self.brief.heading("Your questions, answered");
        for question in asked {
            if self.answers.iter().all(|answer| answer.question != question) {
                let span = info_span!(
                    "question",
                    kind = "TOOL",
                    title = question.tool(),
                    input = Empty,
                    output = Empty
                )
                .entered();
                let answer = self.answer(question);
                span.record("input", &answer.asked).record("output", answer.words(self.analysis));
                self.brief.line(&format!("## {}", answer.asked));
                self.brief.facts(answer.facts.iter().map(|(_, fact)| fact));
                answer.text.iter().for_each(|text| self.brief.quote("Answer", text));
                if let Some(lever) = answer.lever.as_ref().filter(|lever| lever.agent() == self.agent) {
                    self.brief.line(&format!("You may now choose this form, as {}.", lever.id));
                    self.brief.facts(&lever.facts());
                }
                self.answers.push(answer);
            }
        }
    }

    /// Another agent's lever is already in the plan, so it is priced on the base forecast.
    fn answer(&self, question: Question) -> Answer {
        match question {
            Question::Price(kind, _) if kind.agent != self.agent => {
                Answer::to(question, self.analysis, &self.analysis.engine.plan())
            }
            _ => {
                let mut answer = Answer::to(question, self.analysis, self.plan);
                let planned = |tuned: &Lever| self.levers.iter().find(|lever| lever.key() == tuned.key());
                if let Some(tuned) = &mut answer.lever
                    && let Some(planned) = planned(tuned)
                {
                    tuned.inherit(planned);
                }
                answer
            }
        }
    }

    /// The agent's levers, and the forms of them that have been priced.
    fn choices(&self) -> impl Iterator<Item = &Lever> {
        let priced = self.answers.iter().filter_map(|answer| answer.lever.as_ref());
        self.levers.iter().chain(priced.filter(|lever| lever.agent() == self.agent))
    }

    fn request(&self, round: &str, instruction: &str, schema: Schema, task: &str) -> Request {
        Request {
            label: format!("{}.{round}", self.agent.key()),
            system: instruction.to_owned(),
            user: format!("{}\n{task}", self.analysis.send(&self.brief)),
            schema,
        }
    }

    fn failed(&mut self, failure: &Failure) -> Option<Reply> {
        let message = format!("The {} advice is the rules'. {failure}", self.agent.label().to_lowercase());
        self.findings.push(Finding::warning(failure.code(), message));
        // A prompt can cause these. Any other failure is the provider's.
        self.is_vetoed = matches!(failure.cause(), Cause::BadReply | Cause::CutOff);
        None
    }
}

/// What drives the low point, the categories beside the bank's actuals, and the largest scheduled items.
pub fn describe_cash(analysis: &Analysis, brief: &mut Brief) {
    const MOST_ITEMS: usize = 12;
    brief.heading("The whole of cash. These figures are for your judgment, and have no placeholders");
    for query in [Query::WhyLowest { from: None, to: None }, Query::Reconciliation] {
        let (asked, answer) = analysis.look_up(&query);
        brief.quote(&asked, &answer);
    }
    for item in analysis.forecast.schedule.iter().filter(|it| !it.in_forecast.is_zero()).take(MOST_ITEMS) {
        let alias =
            analysis.aliases.payment(&item.name).map(|it| analysis.aliases.alias(it)).unwrap_or_default();
        let (category, total) =
            (Category::of(item.category.as_deref()), words::money(item.in_forecast, analysis.currency()));
        brief.line(&format!("{alias}: {category:?}. {}. {total} in the forecast.", item.recurrence.words()));
    }
}

fn describe(brief: &mut Brief, lever: &Lever) {
    brief.line(&format!("## {}: {}", lever.id, lever.title));
    brief.line(&format!("Owner: {}. The rules would say: {}", lever.owner(), lever.text));
    lever.assumptions.iter().for_each(|assumption| brief.line(&format!("Assumes: {assumption}")));
    lever.risks.iter().for_each(|risk| brief.line(&format!("Risk: {risk}")));
    brief.facts(&lever.facts());
}
