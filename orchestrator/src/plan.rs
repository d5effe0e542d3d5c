//! What a run takes from the company's current plan: its steps, its target and its scenarios.

use std::sync::Arc;

use uuid::Uuid;
use wco_forecast::{RunRate, YEAR_DAYS};
use wco_ledger::{Books, CompanyId, Finding, FindingCode, Money, Provider, words};
use wco_report::{Goal, Report, RunId, SavedScenario, StandingTarget};
use wco_storage::Store;

use crate::weekly::new_id;
use crate::{BooksSource, Environment, Error, Fault, HeldBooks, History, ModelChoice, Progress, RunRequest};

#[derive(Default)]
pub(crate) struct Standing {
    pub goal: Option<Goal>,
    /// Some in a daily forecast, which keeps its steps.
    pub current: Option<Arc<Report>>,
    pub scenarios: Vec<SavedScenario>,
    pub findings: Vec<Finding>,
}

impl Standing {
    pub async fn read(
        environment: &Environment,
        store: &Store,
        request: &RunRequest,
        books: &Books,
    ) -> Result<Standing, Error> {
        let company = &books.settings.id;
        let history = History::new(store.clone(), environment.clone(), vec![company.clone()]);
        let mut standing = Standing { goal: request.goal, ..Standing::default() };
        if let Some(goal) =
            history.target().await?.filter(|_| request.goal.is_none() && !request.clears_target)
        {
            match check(goal, books) {
                Ok(()) => standing.goal = Some(goal),
                Err(why) => {
                    let message = format!("The target no longer applies, so set another or clear it. {why}");
                    standing.findings.push(Finding::warning(FindingCode::TargetLapsed, message));
                }
            }
        }
        if books.scenario.is_none() {
            standing.scenarios = history.scenarios().await?;
        }
        if request.books.held().is_some_and(|it| it.forecast_only) && !history.runs(1).await?.is_empty() {
            let latest = history.latest_run(company).await?.shared_report();
            standing.current = Some(latest).filter(|it| it.currency == books.currency());
        }
        Ok(standing)
    }

    pub async fn add_to(&self, report: &mut Report, books: &Books, store: Option<&Store>) {
        tokio::task::block_in_place(|| crate::scenarios::price(&self.scenarios, books, report));
        if let Some(current) = &self.current {
            // The drafts quote that day's figures, so only the questions last.
            let kept = |it| wco_report::SecondLook { lender_note: None, board_paragraph: None, ..it };
            report.second_look = current.second_look.clone().map(kept);
        }
        report.findings.extend(self.findings.iter().cloned());
        report.findings.sort_by_key(|finding| finding.level);
        if let Some(store) = store {
            complete_trend(store, report).await.ok();
        }
    }
}

pub(crate) async fn keep_target(store: &Store, company: &CompanyId, goal: Option<Goal>) -> Result<(), Error> {
    Ok(store.add_entry(company, new_id(), &StandingTarget { goal }).await?)
}

pub(crate) fn check(goal: Goal, books: &Books) -> Result<(), Error> {
    let (first, last, rate) = (books.as_of + 1, books.as_of + YEAR_DAYS, RunRate::of(books));
    let has_ledgers = books.receivables.is_some() && books.payables.is_some() && books.stock.is_some();
    let has_rate = [rate.revenue, rate.cogs].iter().all(|it| it.is_some_and(|it| it > 0.into()));
    match goal {
        _ if goal.by().is_some_and(|by| !(first..=last).contains(&by)) => {
            Err(Error::TargetDate { first, last })
        }
        Goal::Cash { amount, .. } if !amount.is_positive() || amount.decimal() > Money::LIMIT.into() => {
            Err(Fault::Invalid.saying("A target in cash is an amount above zero, such as 2000000."))
        }
        Goal::Ccc { days, .. } if days.abs() > 10_000.0 => Err(Fault::Invalid
            .saying(format!("A cycle of {} is no target. Give one such as 55.", words::days(days)))),
        Goal::Ccc { .. } if !(has_ledgers && has_rate) => Err(Error::NoCycle),
        _ => Ok(()),
    }
}

impl History {
    pub async fn target(&self) -> Result<Option<Goal>, Error> {
        let all: Vec<StandingTarget> = self.store.entries(self.only_company()?, None).await?;
        Ok(all.last().and_then(|it| it.goal))
    }

    /// It must fit the latest books, and lasts until it is cleared with none.
    pub async fn set_target(&self, goal: Option<Goal>) -> Result<(), Error> {
        if let Some(goal) = goal {
            check(goal, &self.latest_books().await?)?;
        }
        keep_target(&self.store, self.only_company()?, goal).await
    }

    /// A new run of the latest one's files that keeps the plan's steps, with all that has been entered since.
    pub async fn reprice(&self, progress: Progress) -> Result<Report, Error> {
        let company = self.only_company()?;
        let latest = self.store.runs(company, 1).await?.pop().ok_or(Error::NoRuns)?;
        let stored = self.store.run_files(company, latest.run).await?.ok_or(Error::NoRuns)?;
        let held = HeldBooks {
            company: company.clone(),
            files: stored.files,
            received: stored.as_of,
            arrivals: Vec::new(),
            is_demo: latest.demo,
            fresh_from: None,
            run: RunId(Uuid::now_v7()),
            forecast_only: true,
            first_made: None,
        };
        let request = RunRequest {
            as_of: Some(stored.as_of),
            skip_bad_rows: stored.skip_bad_rows,
            model: ModelChoice { provider: Some(Provider::None), ..ModelChoice::default() },
            ..RunRequest::of(BooksSource::Held(Arc::new(held)))
        };
        crate::analyze(&self.environment, &request, progress).await
    }
}

/// Where the ledgers cannot give a month's figure, the run nearest to that month's end does, if one is within a week.
async fn complete_trend(store: &Store, report: &mut Report) -> Result<(), Error> {
    let points = store.cycles(&report.summary(), 400).await?;
    for month in &mut report.trend {
        let near = points
            .iter()
            .filter(|it| (it.as_of - month.end).abs() <= 7)
            .min_by_key(|it| (it.as_of - month.end).abs());
        let (own, Some(stored)) = (&mut month.cycle, near.map(|it| it.cycle)) else { continue };
        (own.dso, own.dio, own.dpo) =
            (own.dso.or(stored.dso), own.dio.or(stored.dio), own.dpo.or(stored.dpo));
        own.ccc = own.ccc.or_else(|| Some(words::round(own.dso? + own.dio? - own.dpo?, 1)));
    }
    Ok(())
}
