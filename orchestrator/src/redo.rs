//! Runs that were made without the store. Their reports lack the overrides, so only their books are kept, beside the
//! finished runs of the spool, and are run again when the store is back.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use wco_ledger::{CompanyId, Date, Provider, words};
use wco_report::{Goal, Report, RunId};
use wco_storage::{PackedFiles, Problem, SecretHash, Store, StoreError};

use crate::spool::{self, RECORD};
use crate::{
    BooksSource, Environment, Error, Event, HeldBooks, ModelChoice, Progress, RunRequest, clock, run,
};

const WAITING: &str = "redo";
/// Someone may stop one. Two that never end suggest that the books themselves stop the process.
const MOST_ATTEMPTS: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Wanted {
    run: RunId,
    created_at: Timestamp,
    company: CompanyId,
    is_demo: bool,
    names: Vec<String>,
    today: Date,
    as_of: Option<Date>,
    skip_bad_rows: bool,
    backtest: bool,
    goal: Option<Goal>,
    clears_target: bool,
}

/// Says whether it was kept, which it is unless WCO_DB names no store at all. It replaces any of the same company and date.
pub(crate) fn keep(
    environment: &Environment,
    store: &Result<Store, Error>,
    request: &RunRequest,
    report: &Report,
    files: &PackedFiles,
) -> bool {
    let location = match store {
        Ok(store) => store.location(),
        Err(Error::Store(StoreError { location, problem }))
            if !matches!(problem, Problem::Unsupported | Problem::BadUrl | Problem::Keywords) =>
        {
            location
        }
        Err(_) => return false,
    };
    let wanted = Wanted {
        run: report.run,
        created_at: report.created_at,
        company: report.company_id.clone(),
        is_demo: report.demo,
        names: files.names(),
        today: clock::today(),
        as_of: request.as_of,
        skip_bad_rows: request.skip_bad_rows,
        backtest: request.backtest,
        goal: request.goal,
        clears_target: request.clears_target,
    };
    let name = format!("{}-{:.16}.{WAITING}", report.as_of, SecretHash::of(wanted.company.as_str()).as_str());
    let record = |partial: &Path| fs::write(partial.join(RECORD), serde_json::to_vec(&wanted)?);
    spool::folder(environment, location)
        .is_some_and(|folder| spool::write_folder(&folder.join(name), files, record).is_ok())
}

pub fn is_due(environment: &Environment, store: &Store) -> bool {
    !waiting(environment, store).is_empty()
}

/// The oldest books first.
fn waiting(environment: &Environment, store: &Store) -> Vec<PathBuf> {
    let mut places =
        spool::folder(environment, store.location()).map(|it| spool::places(&it)).unwrap_or_default();
    places.retain(|place| place.extension().is_some_and(|it| it == WAITING));
    places
}

/// Only a failure of the store leaves a run waiting, since any other would only happen again.
pub async fn all(environment: &Environment, store: &Store, progress: &Progress) -> Result<(), Error> {
    for place in waiting(environment, store) {
        // The lock keeps other processes off it, and goes with this one if that is stopped.
        let Some(_lock) = fs::File::open(place.join(RECORD)).ok().filter(|it| it.try_lock().is_ok()) else {
            continue;
        };
        let begin = |attempt| {
            Some(place.join(format!("begun-{attempt}"))).filter(|it| fs::File::create_new(it).is_ok())
        };
        let Some(begun) = (1..=MOST_ATTEMPTS).find_map(begin) else {
            fs::remove_dir_all(&place).ok();
            let message = "A run that waited for the store was stopped each time that it was made again. Run its books again yourself.";
            progress(Event::Notice(message.to_owned()));
            continue;
        };
        let outcome = one(environment, store, &place).await;
        match outcome.as_ref().is_err_and(Error::is_of_the_store) {
            true => fs::remove_file(begun).ok(),
            false => fs::remove_dir_all(&place).ok(),
        };
        let report = outcome?;
        progress(Event::Notice(format!(
            "The store is back, so run {} of {} was made again with its overrides: {} at risk.",
            report.run.short(),
            report.company,
            words::count(report.forecast.risk_weeks.len(), "week")
        )));
    }
    Ok(())
}

async fn one(environment: &Environment, store: &Store, place: &Path) -> Result<Report, Error> {
    let request = read(place).map_err(|source| Error::Write { path: place.to_owned(), source })?;
    let unwatched: Progress = Arc::new(|_| ());
    let (report, _) = run::traced(environment, &request, &unwatched).await?;
    match report.why_not_saved() {
        Some(why) if !spool::holds(environment, store, report.run) => Err(Error::StoreFailed(why.to_owned())),
        _ => Ok(report),
    }
}

/// It asks no model, since nobody is there to agree to the cost.
fn read(place: &Path) -> io::Result<RunRequest> {
    let wanted: Wanted = serde_json::from_slice(&fs::read(place.join(RECORD))?)?;
    let held = HeldBooks {
        company: wanted.company,
        files: spool::read_files(place, &wanted.names)?,
        received: wanted.today,
        arrivals: Vec::new(),
        is_demo: wanted.is_demo,
        fresh_from: None,
        run: wanted.run,
        forecast_only: false,
        first_made: Some(wanted.created_at),
    };
    Ok(RunRequest {
        books: BooksSource::Held(Arc::new(held)),
        as_of: wanted.as_of,
        skip_bad_rows: wanted.skip_bad_rows,
        scenario: None,
        backtest: wanted.backtest,
        goal: wanted.goal,
        clears_target: wanted.clears_target,
        model: ModelChoice { provider: Some(Provider::None), ..ModelChoice::default() },
    })
}
