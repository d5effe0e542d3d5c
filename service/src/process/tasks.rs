//! What a run's process does for each kind of order.

use std::sync::Arc;

use wco_ledger::{CompanyId, Provider, SourceFile};
use wco_orchestrator::{
    Environment, Error, Event, Fault, History, ModelChoice, Progress, RunRequest, Task, Treasury, Waits,
    analyze, clock, day_of, fetch_rates, redo, sync,
};
use wco_report::{Activity, Job, JobKind, RunId};
use wco_storage::Store;

use super::inside::tell;
use super::{Message, Order, Outcome, Stage, Work};
use crate::books::{Shelf, Source, no_books};
use crate::{Service, reading};

pub(super) async fn work(
    environment: &Environment,
    waits: &Waits,
    Order { work, model, limits, .. }: Order,
    posted: Vec<u8>,
) -> Result<Outcome, Error> {
    let service = Service::open(environment, model.clone(), limits, Arc::new(|_| ())).await?;
    let store = service.store.clone();
    match work {
        Work::Job(job, run) => {
            refresh_folder(environment, waits, &store, &job.company).await?;
            run_job(environment, &store, &job, run, model).await.map(|()| Outcome::Stored)
        }
        Work::Posted(company) => {
            let source = Source::Given(SourceFile { name: "books.json".to_owned(), bytes: posted });
            let preferences = store.preferences(&company).await?;
            let request = Shelf { company, preferences, source }.request(&store, None, false).await?;
            let report = analyze(environment, &RunRequest { model, ..request }, progress()).await?;
            Ok(Outcome::Report(Box::new(report)))
        }
        Work::Reading(company) => Ok(Outcome::Reading(Box::new(reading::of(&store, &company).await?))),
        Work::FindSettings(company, workbooks) => {
            let files = store.uploaded_files(&company, &workbooks).await?;
            Ok(Outcome::Found(wco_ingest::upload::has_settings(&files)))
        }
        Work::BankFile(name) => Treasury::read(&SourceFile { name, bytes: posted }).map(Outcome::BankFile),
        Work::Upload { by, name } => {
            service.workspace(by).place(SourceFile { name, bytes: posted }).await.map(|()| Outcome::Stored)
        }
        Work::Layout { by, name, table, columns } => {
            service.workspace(by).map_columns(&name, &table, &columns).await.map(|()| Outcome::Stored)
        }
        Work::Redo => redo::all(environment, &store, &progress()).await.map(|()| Outcome::Stored),
    }
}

async fn run_job(
    environment: &Environment,
    store: &Store,
    job: &Job,
    run: RunId,
    model: ModelChoice,
) -> Result<(), Error> {
    let shelf = Shelf::of(store, &job.company).await?.ok_or_else(no_books)?;
    let forecast_only = job.kind == JobKind::Forecast;
    let model = match forecast_only {
        true => ModelChoice { provider: Some(Provider::None), ..ModelChoice::default() },
        false => model,
    };
    let request = shelf.request(store, Some(run), forecast_only).await?;
    let skip_bad_rows = job.skip_bad_rows || request.skip_bad_rows;
    let report =
        analyze(environment, &RunRequest { goal: job.goal, model, skip_bad_rows, ..request }, progress())
            .await?;
    if let Some(why) = report.why_not_saved() {
        return Err(Fault::Unavailable.saying(why));
    }
    let history = History::new(store.clone(), environment.clone(), vec![job.company.clone()]);
    if !forecast_only && let Err(error) = history.pack(&report).await {
        tell(&Message::Log(format!("{}: the record of accuracy lacks run {run}. {error}", job.company)));
    }
    Ok(())
}

/// A sync that fails fails the run, whereas old rates are only a finding.
async fn refresh_folder(
    environment: &Environment,
    waits: &Waits,
    store: &Store,
    company: &CompanyId,
) -> Result<(), Error> {
    let preferences = store.preferences(company).await?;
    let Some(folder) = preferences.folder.as_ref().filter(|_| preferences.sync || preferences.rates) else {
        return Ok(());
    };
    tell(&Message::Stage(Stage { words: "Fetching the books".to_owned(), activity: None }));
    let mut notes = Vec::new();
    if preferences.sync {
        // It mostly waits for another service.
        notes =
            waits.during(sync(environment, folder, Some(day_of(&preferences, clock::now())))).await?.notes;
    }
    if preferences.rates {
        notes.extend(fetch_rates(environment, folder, None).await.err().map(|it| it.to_string()));
    }
    notes.iter().for_each(|note| tell(&Message::Log(format!("{company}: {note}"))));
    Ok(())
}

fn progress() -> Progress {
    Arc::new(|event| {
        let (words, activity) = match event {
            Event::Notice(notice) => return tell(&Message::Log(notice)),
            Event::Reading => ("Reading the books", None),
            Event::Started(Task::Analyse(agent)) => ("Analysing", Some((agent, Activity::Analysing))),
            Event::Finished(Task::Analyse(agent)) => ("Analysing", Some((agent, Activity::Waiting))),
            Event::Started(Task::Advise(agent)) => ("Advising", Some((agent, Activity::Advising))),
            Event::Finished(Task::Advise(agent)) => ("Advising", Some((agent, Activity::Done))),
            Event::Started(Task::Judge(agent)) => ("Judging", Some((agent, Activity::Judging))),
            Event::Finished(Task::Judge(agent)) => ("Judging", Some((agent, Activity::Done))),
            Event::Amending => ("Amending the prompts", None),
            Event::Saving => ("Saving", None),
            _ => return,
        };
        tell(&Message::Stage(Stage { words: words.to_owned(), activity }));
    })
}
