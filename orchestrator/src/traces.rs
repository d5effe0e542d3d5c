//! Keeping each run's trace, and getting it to the collector.

use std::time::Duration;

use serde::Serialize;
use wco_ledger::{Tracing, words};
use wco_report::{Attribute, LeftOut, Report, RunId, Trace};
use wco_storage::Store;
use wco_telemetry::{Collector, CollectorError};

use crate::{Environment, Error, Event, History, OpenRun, Progress};

/// A run waits under two seconds for a collector. What it misses is left to a push.
const WAIT_IN_A_RUN: Duration = Duration::from_millis(1_700);
const WAIT_IN_A_PUSH: Duration = Duration::from_secs(30);

/// Nothing here changes the report: a fault is only a notice. `store` is given if the run is in it.
pub(crate) async fn keep(
    environment: &Environment,
    store: Option<&Store>,
    report: &Report,
    mut trace: Trace,
    settings: Tracing,
    progress: &Progress,
) {
    let (company, run) = (&report.company_id, report.run);
    wco_telemetry::label(
        &mut trace,
        company.as_str(),
        &[("run", run.to_string()), ("as_of", report.as_of.to_string())],
        (!report.saved && report.scenario.is_none()).then(|| "The run was not saved.".to_owned()),
    );
    if let Some(root) = trace.spans.first_mut() {
        root.attributes.insert("output.value".to_owned(), Attribute::Text(outline(report)));
    }
    if settings.hide_text {
        wco_telemetry::hide_text(&mut trace);
    }
    let mut kept = None;
    if let Some(store) = store {
        match store.save_trace(company, run, report.created_at, &trace).await {
            Ok(()) => kept = Some(store),
            Err(error) => progress(Event::Notice(format!("The trace was not saved. {error}"))),
        }
    }
    let send = async {
        let Some(collector) = environment.collector()? else { return Ok(()) };
        collector.send(&trace, WAIT_IN_A_RUN).await?;
        if let Some(store) = kept {
            store.mark_delivered(company, run, &collector.location()).await?;
        }
        Ok::<_, Error>(())
    };
    if let Err(error) = send.await {
        let remedy = if kept.is_some() { " `wco trace push` sends it later." } else { "" };
        progress(Event::Notice(format!("The trace may not have reached the collector.{remedy} {error}")));
    }
}

/// For a trace that is no run's. An answer is worth more than its trace, so a fault is let go.
pub(crate) async fn send_now(environment: &Environment, trace: &Trace) {
    if let Ok(Some(collector)) = environment.collector() {
        collector.send(trace, WAIT_IN_A_RUN).await.ok();
    }
}

/// What Phoenix lists beside the trace.
fn outline(report: &Report) -> String {
    let (steps, cash) = (
        words::count(report.roadmap.steps.len(), "step"),
        words::money(report.roadmap.cash_released, report.currency),
    );
    format!(
        "At {}: {steps} for {cash}; {}.",
        words::date(report.as_of),
        words::count(report.findings.len(), "finding")
    )
}

#[derive(Clone, Debug, Serialize)]
pub struct Pushed {
    pub collector: String,
    /// The oldest first.
    pub runs: Vec<RunId>,
    /// Those that the next push will try again.
    pub unsent: Vec<LeftOut>,
}

impl OpenRun {
    /// With its page in Phoenix, if a collector is set.
    pub async fn trace(&self) -> Result<(Trace, Option<String>), Error> {
        let run = self.report().run;
        let trace = self
            .history
            .store
            .trace(self.company(), run)
            .await?
            .ok_or_else(|| Error::NoTrace(run.short()))?;
        let page = self.history.environment.collector().ok().flatten().and_then(|it| it.page_of(&trace));
        Ok((trace, page))
    }
}

impl History {
    /// Sends every trace that this collector lacks, without its text if `hide_text` or the company's newest run
    /// says so. A fault in one trace costs only that one. A fault in the collector stops the push.
    pub async fn push_traces(&self, hide_text: bool) -> Result<Pushed, Error> {
        let collector = self.environment.collector()?.ok_or(Error::NoCollector)?;
        let mut pushed = Pushed { collector: collector.location(), runs: Vec::new(), unsent: Vec::new() };
        for company in &self.companies {
            let missed = self.store.undelivered(company, &pushed.collector).await?;
            if missed.is_empty() {
                continue;
            }
            let hide_text = hide_text || self.current_settings(company).await?.tracing.hide_text;
            for run in missed {
                let send = async {
                    let mut trace =
                        self.store.trace(company, run).await?.ok_or(Error::NoTrace(run.short()))?;
                    if hide_text {
                        wco_telemetry::hide_text(&mut trace);
                    }
                    Ok(collector.send(&trace, WAIT_IN_A_PUSH).await?)
                };
                match send.await {
                    Ok(()) => {
                        self.store.mark_delivered(company, run, &pushed.collector).await?;
                        pushed.runs.push(run);
                    }
                    Err(Error::Collector(fault)) if !lies_in_the_trace(&fault, collector).await => {
                        return Err(fault.into());
                    }
                    Err(error) => pushed.unsent.push(LeftOut { run, reason: error.to_string() }),
                }
            }
        }
        Ok(pushed)
    }
}

/// A collector may also hang up on a large trace, or fail at it. Then it still takes an empty one.
async fn lies_in_the_trace(fault: &CollectorError, collector: &Collector) -> bool {
    matches!(fault, CollectorError::Refused { .. } | CollectorError::Dropped { .. })
        || collector.check().await.is_ok()
}
