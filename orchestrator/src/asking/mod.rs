//! Answering a question from the latest run. The most that comes of one is a proposal.

mod answering;
mod model;

use wco_agents::Aliases;
use wco_llm::Session;
use wco_questions::{Declined, Topic, View, Wording, topic_by_rules};
use wco_report::treasury::{Answer, Intent};
use wco_report::{Author, Exchange, Query, Trace};
use wco_treasury::ask::{self, Question};

use crate::models::{self, Models};
use crate::weekly::new_id;
use crate::{Error, Fault, History, OpenRun, Treasury, clock, traces};
use answering::{Answering, declined};
use model::{Adviser, Reply};

/// A question follows on from its asker's last one for this long.
const FOLLOW_UP_SECONDS: i64 = 3_600;
const RECENT: usize = 20;

enum Asked<'a> {
    Words(&'a str),
    Typed(&'a Query),
}

impl Treasury {
    /// The question, the answer and any model's calls are stored.
    pub async fn ask(&self, text: &str) -> Result<Answer, Error> {
        let run = self.history.latest_run(&self.company).await?;
        let settings = run.books(&run.ledgers()).await?.settings.clone();
        let models = Models::chosen(&self.model, &settings.model, &self.history.environment);
        let session = models.as_ref().map(Models::session).transpose()?;
        let (answer, mut trace) =
            wco_telemetry::record("ask", clock::now, self.reply(&run, Asked::Words(text), session.as_ref()))
                .await;
        let calls = session.as_ref().map(models::calls).unwrap_or_default();
        let fault = answer.as_ref().err().map(ToString::to_string);
        wco_telemetry::label(
            &mut trace,
            self.company.as_str(),
            &[("run", run.report().run.to_string())],
            fault.clone(),
        );
        if settings.tracing.hide_text {
            wco_telemetry::hide_text(&mut trace);
        }
        if answer.is_ok() || !calls.is_empty() {
            let failed = || {
                declined(Declined { why: fault.unwrap_or_default(), missing: Vec::new() }, Intent::OffTopic)
            };
            let exchange = Exchange {
                id: new_id(),
                by: self.actor.name.clone(),
                at: clock::now(),
                run: run.report().run,
                question: text.to_owned(),
                answer: answer.as_ref().map_or_else(|_| failed(), Answer::clone),
                trace: (!calls.is_empty()).then_some(trace),
            };
            self.store().save_exchange(&self.company, &exchange, &calls).await?;
            if let Some(trace) = &exchange.trace {
                traces::send_now(&self.history.environment, trace).await;
            }
        }
        answer
    }

    /// It asks no model, and stores nothing.
    pub async fn answer(&self, run: &OpenRun, query: &Query) -> Result<Answer, Error> {
        self.reply(run, Asked::Typed(query), None).await
    }

    async fn reply(
        &self,
        run: &OpenRun,
        asked: Asked<'_>,
        session: Option<&Session>,
    ) -> Result<Answer, Error> {
        let (ledgers, cash, mut desk) = (run.ledgers(), run.cash().await?, self.desk().await?);
        let is_stopped = self.begin(&mut desk)?.stop().is_some();
        let text = if let Asked::Words(text) = asked { text } else { "A typed question" };
        let question = Question::read(text, &desk, &cash, self.today, is_stopped)?;
        let view = View::of(run.report(), &cash.books, run.flows(&ledgers).await?);
        let answering = Answering { run, view, desk: &question };
        if let Asked::Typed(query) = asked {
            return Ok(answering.answer(query).await?.0);
        }
        let aliases = session.map(|_| Aliases::with_schedule(cash.books.clone(), view.forecast));
        let hide = |text: &str| {
            let (text, aliases) =
                (question.hide(text), aliases.as_ref().filter(|_| !view.books.settings.model.share_names));
            aliases.map_or_else(|| text.clone(), |it| it.mask_with_payments(&text))
        };
        let reveal = |text: &str| aliases.as_ref().map_or_else(|| text.to_owned(), |it| it.reveal(text));
        let adviser = session.map(|session| Adviser { session, hide: &hide, reveal: &reveal });
        let recent = self.recent().await?;
        if adviser.is_none() && wco_questions::asks_why(text) {
            return match wco_questions::why(&view, recent.first().and_then(|it| it.answer.queries.first())) {
                Ok(query) => Ok(answering.answer(&query).await?.0),
                Err(why) => Ok(declined(why, Intent::ShortfallAnalysis)),
            };
        }
        let stands_alone =
            |it: &Exchange| !it.answer.queries.is_empty() && !wco_questions::is_a_follow_up(&it.question);
        let last = recent.into_iter().find(stands_alone).map(|it| it.question);
        let (topics, wording) = understand(&answering, last.as_deref(), adviser.as_ref()).await?;
        match (topics.first().copied().unwrap_or(Topic::Other), question.transfer()) {
            (Topic::Transfer, Ok(new)) => {
                self.decide(|it| Ok(ask::proposed(it.propose(&cash, &new)?, it.desk()))).await
            }
            (Topic::Transfer, Err(missing)) => Ok(declined(
                Declined { why: "Nothing is proposed yet.".to_owned(), missing },
                Intent::ExplicitTransfer,
            )),
            (first, _) => match (wording.query(first), adviser) {
                (Err(why), _) => Ok(declined(
                    why,
                    if first == Topic::Other { Intent::OffTopic } else { Intent::ShortfallAnalysis },
                )),
                (Ok(query), None) => Ok(answering.answer(&query).await?.0),
                (Ok(query), Some(adviser)) => explained(&answering, &wording, &query, topics, &adviser).await,
            },
        }
    }

    /// The asker's own that a question may follow on from, the latest first.
    async fn recent(&self) -> Result<Vec<Exchange>, Error> {
        let mut recent = self.store().exchanges(&self.company, RECENT).await?;
        recent.retain(|it| {
            it.by == self.actor.name && clock::now().as_second() - it.at.as_second() < FOLLOW_UP_SECONDS
        });
        Ok(recent)
    }
}

async fn understand<'a>(
    it: &Answering<'a>,
    last: Option<&str>,
    adviser: Option<&Adviser<'_>>,
) -> Result<(Vec<Topic>, Wording<'a>), Error> {
    let (view, text) = (it.view, it.desk.text.as_str());
    let wording = Wording::of(text, &view, it.desk.today(), it.desk.account());
    let earlier = last.map(|text| Wording::of(text, &view, it.desk.today(), None));
    let (topics, follows_on) =
        match (adviser, earlier.as_ref().filter(|_| wco_questions::is_a_follow_up(text))) {
            (Some(adviser), _) => adviser.choose(text, last).await?,
            (None, Some(earlier)) if wording.is_only_a_name_or_a_figure() => {
                (vec![topic_by_rules(earlier)], true)
            }
            (None, _) => (vec![topic_by_rules(&wording)], false),
        };
    Ok((topics, earlier.filter(|_| follows_on).iter().fold(wording, Wording::after)))
}

/// The first topic gives the verdict. The model may look further once before it explains.
async fn explained(
    it: &Answering<'_>,
    wording: &Wording<'_>,
    first: &Query,
    mut topics: Vec<Topic>,
    adviser: &Adviser<'_>,
) -> Result<Answer, Error> {
    let (mut answer, mut findings) = it.answer(first).await?;
    for may_ask in [true, false].into_iter().filter(|_| answer.answered).collect::<Vec<_>>() {
        for query in std::mem::take(&mut topics).into_iter().filter_map(|topic| wording.query(topic).ok()) {
            if !answer.queries.contains(&query)
                && let (more, sentences) = it.answer(&query).await?
                && more.answered
            {
                findings.extend([more.verdict].into_iter().chain(sentences));
                answer.queries.push(query);
                answer.links.extend(
                    more.links.into_iter().filter(|link| !answer.links.contains(link)).collect::<Vec<_>>(),
                );
            }
        }
        match adviser.explain(&it.desk.text, &answer, &findings, may_ask).await? {
            Reply::More(more) => topics = more,
            Reply::Explanation(text, claims) => {
                // A model's words must not take the place of a caveat.
                let caveat = it
                    .run
                    .report()
                    .caveat()
                    .filter(|caveat| findings.contains(caveat) && !text.contains(caveat));
                answer.citations.retain(|it| claims.contains(&it.id.0));
                (answer.explanation, answer.author) =
                    ([text].into_iter().chain(caveat).collect::<Vec<_>>().join(" "), Author::Model);
                break;
            }
        }
    }
    Ok(answer)
}

impl History {
    /// Of the latest question that a model took part in.
    pub async fn question_trace(&self) -> Result<Trace, Error> {
        let recent = self.store.exchanges(self.only_company()?, RECENT).await?;
        recent
            .into_iter()
            .find_map(|it| it.trace)
            .ok_or_else(|| Fault::Missing.saying("No recent question was put to a model."))
    }
}
