//! Scenarios side by side with the base.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::task::block_in_place;
use wco_agents::Analysis;
use wco_ledger::{Books, Scenario};
use wco_report::Comparison;

use crate::{Environment, Error, Event, Progress, RunRequest, earlier, run};

/// With the base, as many lines as a chart can tell apart.
pub(crate) const MOST_SCENARIOS: usize = 7;

/// With no files, the built-in downside cases. Asks no model and stores nothing.
pub async fn compare(
    environment: &Environment,
    request: &RunRequest,
    files: &[PathBuf],
    progress: Progress,
) -> Result<Comparison, Error> {
    if files.len() > MOST_SCENARIOS {
        return Err(Error::TooManyScenarios(MOST_SCENARIOS));
    }
    progress(Event::Reading);
    let (_, books) = block_in_place(|| run::read(request))?;
    let scenarios = files.iter().map(|path| scenario(path, &books)).collect::<Result<Vec<_>, _>>()?;
    let books = earlier::recall_all(books, environment).await;
    progress(Event::Comparing);
    Ok(block_in_place(|| side_by_side(&Analysis::of(books), scenarios)))
}

pub(crate) fn side_by_side(base: &Analysis, scenarios: Vec<Scenario>) -> Comparison {
    let books = base.books();
    let outcome =
        |scenario| Analysis::of(Arc::new(wco_agents::suppose(Books::clone(books), scenario))).outcome();
    let mut findings = [books.findings.as_slice(), &base.findings].concat();
    findings.sort_by_key(|finding| finding.level);
    Comparison {
        company: books.settings.name.clone(),
        as_of: books.as_of,
        currency: books.currency(),
        opening_cash: books.opening_cash(),
        minimum_cash: books.settings.minimum_cash,
        base: base.outcome(),
        scenarios: if scenarios.is_empty() {
            base.downside()
        } else {
            scenarios.into_iter().map(outcome).collect()
        },
        findings,
    }
}

pub(crate) fn scenario(path: &Path, books: &Books) -> Result<Scenario, Error> {
    Ok(wco_ingest::parse_scenario(&wco_ingest::load_scenario(path)?, books)?)
}
