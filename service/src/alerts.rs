//! What is worth an alert. Each has an id that says what it is about, and an id goes out once.

use std::collections::BTreeSet;

use wco_ledger::{CompanyId, Date, words};
use wco_orchestrator::{Error, OpenRun, clock, day_of};
use wco_report::{Alert, Channel, Job, Preferences, Report, RunId};
use wco_storage::SecretHash;

use crate::delivery::is_lost;
use crate::{Service, Workspace};

/// How many dates are searched for the one on which the cycle passed its threshold.
const DATES_SEARCHED: usize = 2000;
const ALERTS_SEARCHED: usize = 500;
const DIGEST_STEPS: usize = 3;

struct News {
    id: String,
    subject: String,
    lines: Vec<String>,
}

impl Service {
    pub(crate) async fn raise_alerts(
        &self,
        company: &CompanyId,
        run: RunId,
        with_digest: bool,
    ) -> Result<(), Error> {
        let preferences = self.store.preferences(company).await?;
        if channels(&preferences).is_empty() {
            return Ok(());
        }
        let run = self.history.load(company, run).await?;
        let mut news =
            Vec::from_iter(risk(run.report(), &self.store.alerts(company, ALERTS_SEARCHED).await?));
        news.extend(no_all_clear(run.report(), &preferences));
        news.extend(cycle(&run, &preferences).await?);
        if with_digest {
            news.push(digest(&run, &preferences).await?);
        }
        let basis = basis(run.report(), run.stale_days().await?);
        news.iter_mut().for_each(|it| it.lines.push(basis.clone()));
        self.queue(company, &channels(&preferences), news, false).await
    }

    /// What stands now, for channels that have not heard it.
    pub(crate) async fn tell_standing(&self, company: &CompanyId, to: &[Channel]) -> Result<(), Error> {
        let Some(latest) = self.store.runs(company, 1).await?.pop().filter(|_| !to.is_empty()) else {
            return Ok(());
        };
        let (run, preferences) =
            (self.history.load(company, latest.run).await?, self.store.preferences(company).await?);
        let standing = [
            risk(run.report(), &[]),
            no_all_clear(run.report(), &preferences),
            cycle(&run, &preferences).await?,
        ];
        let mut news: Vec<_> = standing.into_iter().flatten().collect();
        let basis = basis(run.report(), run.stale_days().await?);
        news.iter_mut().for_each(|it| it.lines.push(basis.clone()));
        self.queue(company, to, news, true).await
    }

    /// The same failure is told once a week.
    pub(crate) async fn raise_failure(&self, job: &Job, error: &Error) -> Result<(), Error> {
        let (preferences, cause) = (self.store.preferences(&job.company).await?, error.remote_message());
        let id = format!(
            "failed {} {:.16}",
            week_of(day_of(&preferences, clock::now())),
            SecretHash::of(&cause).as_str()
        );
        let news = News { id, subject: format!("the {} failed", job.kind.key()), lines: vec![cause] };
        self.queue(&job.company, &channels(&preferences), vec![news], false).await
    }

    async fn queue(
        &self,
        company: &CompanyId,
        to: &[Channel],
        news: Vec<News>,
        may_repeat: bool,
    ) -> Result<(), Error> {
        let earlier = self.store.alerts(company, ALERTS_SEARCHED).await?;
        // One that never arrived does not stop the same news going out again.
        let id = |news: &News, channel: Channel| {
            let id = format!("{} by {channel:?}", news.id).to_lowercase();
            format!(
                "{id} {}",
                earlier.iter().filter(|it| it.id.starts_with(&id) && (may_repeat || is_lost(it))).count()
            )
        };
        let alert = |news: &News, channel: Channel| Alert {
            id: id(news, channel),
            company: company.clone(),
            created_at: clock::now(),
            channel,
            subject: format!("{company}: {}", news.subject),
            text: news.lines.join("\n"),
            attempts: 0,
            sent_at: None,
            error: None,
        };
        let alerts: Vec<_> =
            news.iter().flat_map(|news| to.iter().map(move |&channel| alert(news, channel))).collect();
        Ok(self.store.queue_alerts(&alerts).await?)
    }
}

impl Workspace {
    pub fn has_mail_server(&self) -> bool {
        self.service.environment.mail.is_some()
    }

    /// At once, so that the caller hears why it failed.
    pub async fn test_alert(&self, channel: Channel) -> Result<(), Error> {
        let (company, preferences) = (self.company().clone(), self.preferences().await?);
        if !channels(&preferences).contains(&channel) {
            return Err(wco_orchestrator::Fault::Conflict
                .saying("Nothing is set for this channel. Save its address first."));
        }
        let alert = Alert {
            id: "test".to_owned(),
            subject: format!("{company}: a test of its alerts"),
            text: format!("{} sent this test. Alerts will arrive here.", self.member.user),
            company,
            created_at: clock::now(),
            channel,
            attempts: 0,
            sent_at: None,
            error: None,
        };
        self.service
            .send(&alert, &preferences)
            .await
            .map_err(|why| wco_orchestrator::Fault::Upstream.saying(why))
    }

    /// The newest first.
    pub async fn alerts(&self, limit: usize) -> Result<Vec<Alert>, Error> {
        Ok(self.store().alerts(self.company(), limit).await?)
    }
}

fn channels(preferences: &Preferences) -> Vec<Channel> {
    let channels =
        [(Channel::Webhook, preferences.webhook.is_some()), (Channel::Email, !preferences.emails.is_empty())];
    channels.into_iter().filter_map(|(channel, is_set)| is_set.then_some(channel)).collect()
}

/// By the calendar, since a forecast's own weeks move with its date.
fn week_of(date: Date) -> String {
    date.civil().strftime("%G-W%V").to_string()
}

fn basis(report: &Report, stale_days: Option<i32>) -> String {
    let caveat = match stale_days {
        Some(days) => format!(" They are stale: {days} days old."),
        None if report.demo => " This is the demo: the company and its figures are fictional.".to_owned(),
        None => String::new(),
    };
    let rows = if report.incomplete { " Rows that could not be read were left out." } else { "" };
    let costs = report.caveat().map(|it| format!(" {it}")).unwrap_or_default();
    format!(
        "From the books at {}, run {}.{caveat}{rows}{costs}",
        words::date(report.as_of),
        report.run.short()
    )
}

/// If cash is under the minimum, or under zero, in a calendar week that no alert has named.
fn risk(report: &Report, earlier: &[Alert]) -> Option<News> {
    let forecast = &report.forecast;
    let short = forecast.daily_cash.iter().zip(1..).filter(|(cash, _)| **cash < forecast.minimum_cash);
    let short: Vec<_> = short.map(|(cash, day)| (report.as_of + day, cash.is_negative())).collect();
    let mark = |&(day, is_overdrawn): &(Date, bool)| {
        format!("{}{}", week_of(day).to_lowercase(), if is_overdrawn { "!" } else { "" })
    };
    let told: Vec<_> = earlier.iter().filter(|it| it.id.starts_with("risk") && !is_lost(it)).collect();
    let is_new = |mark: &String| !told.iter().any(|alert| alert.id.contains(mark));
    let new: BTreeSet<_> = short.iter().map(mark).filter(is_new).collect();
    let (from, worst) = (
        short.first().filter(|_| !new.is_empty())?.0,
        forecast.risk_weeks.iter().max_by_key(|risk| risk.shortfall)?,
    );
    let money = |amount| words::money(amount, report.currency);
    let weeks = words::weeks(&forecast.risk_weeks.iter().map(|risk| risk.week).collect::<Vec<_>>());
    let remedy = match report.roadmap.risk_weeks.is_empty() && !report.roadmap.steps.is_empty() {
        true if forecast.may_flatter() => "It may be worse than this shows.",
        true => "The roadmap would close the gap.",
        false => "The roadmap does not close the gap.",
    };
    let (low, date, gap) = (money(worst.lowest.cash), words::date(worst.lowest.date), money(worst.shortfall));
    Some(News {
        id: format!("risk {}", Vec::from_iter(new).join(" ")),
        subject: format!("cash goes under the minimum on {}", words::date(from)),
        lines: vec![format!(
            "At risk: {weeks}. The low is {low} on {date}, {gap} under the minimum. {remedy}"
        )],
    })
}

/// Silence would be taken for an all-clear, so this is told once a month.
fn no_all_clear(report: &Report, preferences: &Preferences) -> Option<News> {
    report.caveat().filter(|_| report.forecast.may_flatter() && report.forecast.risk_weeks.is_empty())?;
    Some(News {
        id: format!("unchecked {}", day_of(preferences, clock::now()).month()),
        subject: "the forecast cannot say whether cash is enough".to_owned(),
        lines: Vec::new(),
    })
}

/// Once each time that it passes the threshold, however long it stays over.
async fn cycle(run: &OpenRun, preferences: &Preferences) -> Result<Option<News>, Error> {
    let (Some(threshold), Some(days)) = (preferences.ccc_threshold, run.report().ccc.ccc) else {
        return Ok(None);
    };
    let points = run.cycles(DATES_SEARCHED).await?;
    let first_over =
        points.iter().take_while(|point| point.cycle.ccc.is_some_and(|days| days > threshold)).last();
    Ok(first_over.map(|point| News {
        id: format!("ccc over {threshold} since {}", point.as_of),
        subject: format!("the cash cycle has passed {}", words::days(threshold)),
        lines: vec![format!("It is {}.", words::days(days))],
    }))
}

async fn digest(run: &OpenRun, preferences: &Preferences) -> Result<News, Error> {
    let (report, changes) = (run.report(), run.changes().await?);
    let figure = |id| {
        report.facts.get(id).map(|fact| format!("{}: {}", fact.label, fact.value.words(report.currency)))
    };
    let mut lines: Vec<_> =
        ["forecast.opening_cash", "forecast.lowest_cash", "ccc.ccc", "roadmap.cash_released"]
            .into_iter()
            .filter_map(figure)
            .collect();
    lines.push(match report.forecast.risk_weeks.len() {
        0 if report.forecast.may_flatter() || report.forecast.lowest.is_none() => {
            "Weeks at risk: not known".to_owned()
        }
        count => format!("Weeks at risk: {count}"),
    });
    lines.extend(
        report
            .steps()
            .zip(1..=DIGEST_STEPS)
            .map(|((_, advice), number)| format!("Step {number}: {}", advice.title)),
    );
    if let Some(changes) = changes.filter(|it| !it.figures.is_empty()) {
        lines.push(format!("Since {}:", words::date(changes.since)));
        lines.extend(changes.figures.iter().map(|change| format!("- {}", change.words(report.currency))));
    }
    Ok(News {
        id: format!("digest {}", week_of(day_of(preferences, clock::now()))),
        subject: "this week's working capital".to_owned(),
        lines,
    })
}
