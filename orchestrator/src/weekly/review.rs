//! Finds the forecasts and books to look back on, and keeps the record of accuracy.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use tokio::task::block_in_place;
use uuid::Uuid;
use wco_forecast::{DAYS, Engine, fitting_lines};
use wco_ledger::{Books, Date, words};
use wco_report::{
    Accuracy, Comment, ExpectedFlows, Outcome, Report, Review, RuleUse, RunId, StepResult, Submission,
};
use wco_review::{Commitment, Period};

use super::new_id;
use crate::{Environment, Error, Event, Fault, History, OpenRun, Progress, RunRequest, earlier, run};

/// Four weeks, and a little for books that were closed early.
const ROLLING_DAYS: i32 = 31;
/// Daily books would add only work.
const SHORTEST_GAP_DAYS: i32 = 5;
const RECORD_PERIODS: usize = 52;

/// These books against the company's earlier forecast. They are not stored, but the record of accuracy is.
pub async fn variance(
    environment: &Environment,
    request: &RunRequest,
    progress: Progress,
) -> Result<Review, Error> {
    progress(Event::Reading);
    let (_, books) = block_in_place(|| run::read(request))?;
    let history = History::of(environment.clone(), books.settings.id.clone()).await?;
    let books = earlier::recall_all(books, environment).await;
    let flows = block_in_place(|| Engine::of(books.clone()).expected_flows());
    history.look_back(&books, &flows).await?.ok_or_else(|| no_forecast(&books.settings.name, books.as_of))
}

fn no_forecast(company: &str, as_of: Date) -> Error {
    Fault::Missing.saying(format!(
        "There is no earlier forecast to compare with: {company} has none from the 13 weeks before {}. Analyse and submit \
         this week's books, and compare next week's with them.",
        words::date(as_of)
    ))
}

/// A run, its date, and whether it was submitted.
type Baseline = (RunId, Date, bool);

impl OpenRun {
    /// Against the forecast before it, as it was submitted if it was, and with any comments since.
    pub async fn review(&self) -> Result<Review, Error> {
        let (report, review) = (self.report(), self.pack().await?.review.clone());
        let mut review = review.ok_or_else(|| no_forecast(&report.company, report.as_of))?;
        review.comments.extend(self.late_comments().await?);
        Ok(review)
    }

    /// Those that came after it was submitted, which its workbooks lack.
    pub async fn late_comments(&self) -> Result<Vec<Comment>, Error> {
        let pack = self.pack().await?;
        let (Some(_), Some(review)) = (&pack.submission, &pack.review) else { return Ok(Vec::new()) };
        let mut all: Vec<Comment> = self.history.store.entries(self.company(), None).await?;
        all.retain(|it| it.is_on(&review.variance) && review.comments.iter().all(|sent| sent.id != it.id));
        Ok(all)
    }
}

impl History {
    pub(super) async fn review_afresh(&self, report: &Report) -> Result<Option<Review>, Error> {
        let company = &report.company_id;
        if self
            .store
            .earlier_runs(company, RunId(Uuid::max()), report.as_of, report.currency)
            .await?
            .is_empty()
        {
            return Ok(None);
        }
        let books = self.books_as_forecast(company, report.run).await?;
        let books = crate::earlier::with_history(books, &self.store, report.run).await;
        self.look_back(&books, &self.store.flows(company, report.run).await?).await
    }

    /// None with no earlier forecast that reaches these books.
    async fn look_back(&self, now: &Books, flows: &[ExpectedFlows]) -> Result<Option<Review>, Error> {
        let company = &now.settings.id;
        let Some(([last, first], earlier)) = self.baselines(now).await? else { return Ok(None) };
        let (mut books, mut next) = (BTreeMap::new(), now.as_of);
        for (run, as_of, _) in earlier.into_iter().filter(|it| it.1 > first.1) {
            if next - as_of >= SHORTEST_GAP_DAYS {
                books.insert(run, self.books(company, run).await?);
                next = as_of;
            }
        }
        let between: Vec<_> = books.keys().copied().collect();
        for (run, ..) in [last, first] {
            if let Entry::Vacant(place) = books.entry(run) {
                place.insert(self.books(company, run).await?);
            }
        }
        let (old, oldest) =
            (self.store.flows(company, last.0).await?, self.store.flows(company, first.0).await?);
        let (rules, comments) =
            (self.store.entries(company, None).await?, self.store.entries::<Comment>(company, None).await?);
        let results = self.results(now).await?;
        let mut review = block_in_place(|| {
            let mut between: Vec<_> = between.iter().map(|run| &books[run]).collect();
            between.sort_by_key(|it| it.as_of);
            let [week, weeks] = [(last, &old), (first, &oldest)]
                .map(|(it, flows)| Period::new((it.0, it.2), flows, &books[&it.0], &between, now));
            let variance = wco_review::variance(&week, &rules);
            Review {
                company: now.settings.name.clone(),
                currency: now.currency(),
                rolling: (first != last).then(|| wco_review::variance(&weeks, &rules)),
                bridge: wco_review::bridge(&variance, &old, flows),
                comments: comments.into_iter().filter(|it| it.is_on(&variance)).collect(),
                variance,
                rules: rules
                    .iter()
                    .map(|rule| RuleUse { matches: fitting_lines(rule, now), rule: rule.clone() })
                    .collect(),
                accuracy: Vec::new(),
                cycle: wco_review::cycle_change(&books[&last.0], now),
                collection_effectiveness: wco_review::collection_effectiveness(&weeks),
                results,
            }
        });
        review.accuracy = self.record_accuracy(now, Accuracy::of(&review.variance)).await?;
        Ok(Some(review))
    }

    /// The newest submitted forecast, else the newest, and the oldest such within four weeks; then the newest run of
    /// each earlier date, the latest first.
    async fn baselines(&self, now: &Books) -> Result<Option<([Baseline; 2], Vec<Baseline>)>, Error> {
        let (company, reaches) =
            (&now.settings.id, |as_of: Date| (1..=DAYS as i32).contains(&(now.as_of - as_of)));
        let all = self.store.earlier_runs(company, RunId(Uuid::max()), now.as_of, now.currency()).await?;
        let mut sent: Vec<Submission> = self.store.entries(company, None).await?;
        sent.retain(|it| reaches(it.as_of) && all.contains(&(it.run, it.as_of)));
        sent.sort_by_key(|it| std::cmp::Reverse((it.as_of, it.at)));
        let mut sent: Vec<_> = sent.iter().map(|it| (it.run, it.as_of, true)).collect();
        let mut earlier: Vec<_> =
            all.into_iter().filter(|it| reaches(it.1)).map(|(run, as_of)| (run, as_of, false)).collect();
        [&mut sent, &mut earlier].into_iter().for_each(|list| list.dedup_by_key(|it| it.1));
        let chosen = if sent.is_empty() { &earlier } else { &sent };
        let Some(&last) = chosen.first() else { return Ok(None) };
        let first = chosen.iter().copied().rfind(|it| now.as_of - it.1 <= ROLLING_DAYS).unwrap_or(last);
        Ok(Some(([last, first], earlier)))
    }

    /// Adds this period unless it stands there already, and gives the record up to it. The last entry on a day counts.
    async fn record_accuracy(&self, now: &Books, period: Accuracy) -> Result<Vec<Accuracy>, Error> {
        let all: Vec<Accuracy> = self.store.entries(&now.settings.id, None).await?;
        let mut by_day: BTreeMap<_, _> =
            all.into_iter().filter(|it| it.to <= now.as_of).map(|it| (it.to, it)).collect();
        let sent: Vec<Submission> = self.store.entries(&now.settings.id, None).await?;
        let is_settled = sent.iter().any(|it| it.as_of == now.as_of) && by_day.contains_key(&now.as_of);
        if by_day.get(&period.to) != Some(&period) && now.skipped_rows == 0 && !is_settled {
            self.store.add_entry(&now.settings.id, new_id(), &period).await?;
        }
        by_day.insert(period.to, period);
        let mut record: Vec<_> = by_day.into_values().rev().collect();
        // A look in midweek is overtaken by the whole week's.
        record.dedup_by(|earlier, later| earlier.to > later.from);
        record.truncate(RECORD_PERIODS);
        Ok(record)
    }

    /// Of every step that was ever accepted on earlier books, from the first time that it was.
    async fn results(&self, now: &Books) -> Result<Vec<StepResult>, Error> {
        let (company, mut runs) = (&now.settings.id, BTreeMap::new());
        let rulings = self.store.all_rulings(company).await?;
        let mut keys = BTreeSet::new();
        let accepted: Vec<_> =
            rulings.iter().filter(|it| it.outcome == Outcome::Accepted && keys.insert(&it.key)).collect();
        for run in accepted.iter().filter_map(|it| it.recommendation.run()).collect::<BTreeSet<_>>() {
            let is_earlier = |it: &Report| it.as_of < now.as_of && it.currency == now.currency();
            if let Some(report) = self.store.report(company, run).await?.filter(is_earlier) {
                runs.insert(
                    run,
                    (report, self.books(company, run).await?, self.store.flows(company, run).await?),
                );
            }
        }
        let commitments = accepted.iter().filter_map(|ruling| {
            let (report, books, flows) = runs.get(&ruling.recommendation.run()?)?;
            let advice = report.recommendations.iter().find(|it| it.id == ruling.recommendation)?;
            let last = rulings.iter().rfind(|it| it.key == ruling.key)?;
            let rejected_on = (last.outcome == Outcome::Rejected).then(|| last.day());
            Some(Commitment { advice, report, books, flows, rejected_on })
        });
        let commitments: Vec<_> = commitments.collect();
        Ok(block_in_place(|| wco_review::results(&commitments, now)))
    }
}
