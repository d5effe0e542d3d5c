//! One run's use of its two models.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use crate::backoff::Backoff;
use crate::meter::{Meter, Target};
use crate::pace::Pace;
use crate::review::{Flaw, repair, review};
use crate::schema::Validator;
use crate::span::{close_span, open_span};
use crate::{
    Attempt, Budget, Call, Cause, Failure, MAX_REQUEST_CHARS, Model, ModelError, Outgoing, Request, Role,
    Usage, Waits,
};

/// Shared by reference among a run's concurrent callers.
pub struct Session {
    adviser: Arc<dyn Model>,
    judge: Arc<dyn Model>,
    meter: Mutex<Meter>,
    pace: Mutex<Pace>,
    waits: Waits,
    /// Present in a rehearsal.
    rehearsed: Option<Mutex<Vec<(Role, Request)>>>,
}

#[derive(Debug, thiserror::Error)]
pub enum AskError<T> {
    #[error("Nothing is sent in a rehearsal.")]
    Rehearsal,
    #[error(transparent)]
    Failed(Failure),
    /// The latest reply that fitted the schema. The caller's check refused it, and no repair did better.
    #[error("{reason}")]
    Rejected { reply: T, reason: String },
}

type Verdict<T> = Result<T, Flaw<T>>;

impl Session {
    pub fn new(adviser: Arc<dyn Model>, judge: Arc<dyn Model>, budget: Budget) -> Session {
        Session {
            adviser,
            judge,
            meter: Mutex::new(Meter::new(budget)),
            pace: Mutex::default(),
            waits: Waits::default(),
            rehearsed: None,
        }
    }

    /// Each wait for a reply is told, with its retries and their pauses.
    pub fn telling(self, waits: Waits) -> Session {
        Session { waits, ..self }
    }

    /// A session that sends nothing, and keeps what it would have sent.
    pub fn rehearsal(adviser: Arc<dyn Model>, judge: Arc<dyn Model>) -> Session {
        let nothing = Budget { calls: 0, retries: 0, tokens: 0 };
        Session { rehearsed: Some(Mutex::default()), ..Session::new(adviser, judge, nothing) }
    }

    pub fn model(&self, role: Role) -> &dyn Model {
        match role {
            Role::Adviser => self.adviser.as_ref(),
            Role::Judge => self.judge.as_ref(),
        }
    }

    /// Every attempt made, in the order started.
    pub fn calls(&self) -> Vec<Call> {
        lock(&self.meter).calls()
    }

    pub fn rehearsed(&self) -> Vec<Outgoing> {
        self.rehearsed_requests().iter().map(|(role, request)| self.model(*role).outgoing(request)).collect()
    }

    pub fn rehearsed_requests(&self) -> Vec<(Role, Request)> {
        self.rehearsed.as_ref().map(|rehearsed| lock(rehearsed).clone()).unwrap_or_default()
    }

    /// Gets a reply that fits the request's schema and passes `check`, with at most one repair.
    ///
    /// The reason that `check` gives is sent to the model.
    pub async fn ask<T: DeserializeOwned + Send>(
        &self,
        role: Role,
        request: Request,
        check: impl Fn(&T) -> Result<(), String> + Send + Sync,
    ) -> Result<T, AskError<T>> {
        let model = self.model(role);
        let outgoing = model.outgoing(&request);
        let schema = vet(&request, &outgoing)
            .map_err(|why| AskError::Failed(Failure::new(Cause::Unsendable, model.id(), &why)))?;
        if let Some(rehearsed) = &self.rehearsed {
            lock(rehearsed).push((role, request));
            return Err(AskError::Rehearsal);
        }
        let read = |text: &str| review(text, &schema, &check);

        let first = self.waits.during(self.obtain(role, &request, Attempt::First, &read)).await;
        let flaw = match first.map_err(AskError::Failed)? {
            Ok(reply) => return Ok(reply),
            Err(flaw) => flaw,
        };
        // It quotes nothing of the reply, because people read it and the reply is unchecked.
        let mut failure = Failure::new(Cause::BadReply, model.id(), "");
        if let Some(repair) = repair(model, &request, &flaw) {
            match self.waits.during(self.obtain(role, &repair, Attempt::Repair, &read)).await {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(Flaw { parsed: Some(reply), reason, .. })) => {
                    return Err(AskError::Rejected { reply, reason });
                }
                Err(other) if other.cause() != Cause::Budget => failure = other,
                Ok(Err(_)) | Err(_) => {}
            }
        }
        Err(match flaw.parsed {
            Some(reply) => AskError::Rejected { reply, reason: flaw.reason },
            None => AskError::Failed(failure),
        })
    }

    /// Sends a request until the model completes a reply, good or bad.
    async fn obtain<T>(
        &self,
        role: Role,
        request: &Request,
        mut attempt: Attempt,
        read: &(impl Fn(&str) -> Verdict<T> + Sync),
    ) -> Result<Verdict<T>, Failure> {
        let model = self.model(role);
        let target = Target::new(model, &model.outgoing(request));
        let mut backoff = Backoff::default();
        loop {
            let start = model.calls_a_minute().and_then(|most| lock(&self.pace).book(model.id(), most));
            if let Some(start) = start.filter(|_| lock(&self.meter).allows(&target, attempt).is_ok()) {
                tokio::time::sleep_until(start).await;
            }
            let mut call = unanswered(model, role, request, attempt);
            let index = lock(&self.meter).open(&target, call.clone())?;
            let span = open_span(&call);
            let outcome = attempt_once(model, request, &mut call, read).instrument(span.clone()).await;
            close_span(span, &call);
            let worked =
                call.reply.is_some() || matches!(&outcome, Err(error) if error.cause == Cause::Timeout);
            lock(&self.meter).close(index, call, worked);
            let error = match outcome {
                Ok(verdict) => return Ok(verdict),
                Err(error) => error,
            };

            if error.cause == Cause::RateLimit && error.retry_after.is_some() {
                lock(&self.pace).begin(model.id());
            }
            attempt = Attempt::Retry;
            let wait = backoff.after(&error).filter(|_| lock(&self.meter).allows(&target, attempt).is_ok());
            let Some(wait) = wait else {
                let failure = Failure::new(error.cause, model.id(), &error.detail);
                lock(&self.meter).give_up(&target, &failure);
                return Err(failure);
            };
            sleep(wait).await;
        }
    }
}

/// The validator for a request's replies, or why the request must not be sent.
fn vet(request: &Request, outgoing: &Outgoing) -> Result<Validator, String> {
    let (label, chars) = (&request.label, outgoing.chars());
    if chars > MAX_REQUEST_CHARS {
        return Err(format!("{label} has {chars} characters, and the limit is {MAX_REQUEST_CHARS}"));
    }
    if !request.schema.is_satisfiable() {
        return Err(format!("no reply could fit the schema of {label}"));
    }
    Validator::of(&request.schema).map_err(|error| format!("the schema of {label}: {error}"))
}

/// The record as it stands while the attempt is under way, and stays if its caller is cancelled.
fn unanswered(model: &dyn Model, role: Role, request: &Request, attempt: Attempt) -> Call {
    Call {
        label: request.label.clone(),
        role,
        provider: model.provider().to_owned(),
        model: model.id().to_owned(),
        model_version: None,
        attempt,
        system: request.system.clone(),
        user: request.user.clone(),
        schema: request.schema.json().clone(),
        reply: None,
        fault: Some("No answer had arrived.".to_owned()),
        usage: Usage::default(),
        elapsed: Duration::ZERO,
    }
}

/// Makes one attempt, and writes what came of it into `call`.
async fn attempt_once<T>(
    model: &dyn Model,
    request: &Request,
    call: &mut Call,
    read: &(impl Fn(&str) -> Verdict<T> + Sync),
) -> Result<Verdict<T>, ModelError> {
    let started = Instant::now();
    let result = model.generate(request).await;
    call.elapsed = started.elapsed();
    if let Some(reply) = result.as_ref().map_or_else(|error| error.partial.as_deref(), Some) {
        call.reply = Some(reply.text.clone());
        call.usage = reply.usage;
        call.model_version.clone_from(&reply.model_version);
    }
    let outcome = result.map(|reply| read(&reply.text));
    call.fault = match &outcome {
        Ok(Ok(_)) => None,
        Ok(Err(flaw)) => Some(flaw.reason.clone()),
        Err(error) => Some(Failure::new(error.cause, model.id(), &error.detail).to_string()),
    };
    outcome
}

/// Every update is whole before the lock is released, so a panic elsewhere leaves the data sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
