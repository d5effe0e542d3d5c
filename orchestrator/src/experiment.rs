//! An experiment on two versions of a prompt, from choosing its cases to showing it in Phoenix.

use uuid::Uuid;
use wco_agents::Analysis;
use wco_evaluator::experiment::{self, CALLS_PER_CASE, LEAST_CASES};
use wco_ledger::{CompanyId, Settings, words};
use wco_llm::Session;
use wco_report::{Agent, Case, Experiment, LeftOut, PairedCase, Replay, Version};
use wco_storage::Cases;

use crate::learning::JUDGED_CASES;
use crate::models::{self, Models};
use crate::{Error, Event, History, ModelChoice, Progress, clock};

/// What an experiment would do. Making one asks nothing of a model.
pub struct ExperimentPlan {
    company: CompanyId,
    agent: Agent,
    /// The baseline, then the candidate, as are `instructions`.
    versions: [Version; 2],
    instructions: [String; 2],
    cases: Vec<Case>,
    left_out: Vec<LeftOut>,
}

impl ExperimentPlan {
    /// Retries and repairs come on top.
    pub fn calls(&self) -> usize {
        self.cases.len() * CALLS_PER_CASE
    }

    /// The other agents keep their base prompts.
    pub(crate) fn prompts(&self) -> crate::benchmark::Prompts {
        let of = |(version, own): (&Version, &String)| {
            let instruction =
                |agent| if agent == self.agent { own.clone() } else { wco_agents::instruction(agent, &[]) };
            (format!(", {} v{version}", self.agent.key()), Agent::ALL.map(instruction))
        };
        self.versions.iter().zip(&self.instructions).map(of).collect()
    }

    pub fn cases(&self) -> usize {
        self.cases.len()
    }

    pub fn words(&self) -> String {
        let ([baseline, candidate], agent) = (self.versions, self.agent.label().to_lowercase());
        let short = format!(
            " An interval needs {LEAST_CASES} cases: runs on books of different dates that did not prompt an amendment in either version."
        );
        format!(
            "Comparing version {candidate} of the {agent} prompt with version {baseline} on {} takes {}, besides any retries.{}",
            words::count(self.cases(), "stored case"),
            words::count(self.calls(), "model call"),
            if self.cases() < LEAST_CASES { short.as_str() } else { "" },
        )
    }
}

impl History {
    /// The candidate is by default the newest version, and the baseline its parent.
    pub async fn plan_experiment(
        &self,
        agent: Agent,
        baseline: Option<Version>,
        candidate: Option<Version>,
        most_cases: usize,
    ) -> Result<ExperimentPlan, Error> {
        let (company, lineage) = (self.company()?.ok_or(Error::NoRuns)?, self.lineage(agent).await?);
        let candidate = lineage.known(candidate.unwrap_or(lineage.newest()))?;
        let baseline = baseline
            .or(lineage.amendment(candidate).map(|it| it.parent))
            .ok_or(Error::NothingToCompare(agent.key()))?;
        let versions = [lineage.known(baseline)?, candidate];
        let stored = self.store.cases(company, agent, Cases::All, JUDGED_CASES).await?;
        let (cases, left_out) = experiment::choose(&stored, &lineage, versions, most_cases);
        let (instructions, cases) =
            (versions.map(|it| lineage.instruction(it)), cases.into_iter().cloned().collect());
        Ok(ExperimentPlan { company: company.clone(), agent, versions, instructions, cases, left_out })
    }

    /// It changes no prompt, and its scores are never learned from.
    pub async fn experiment(
        &self,
        plan: ExperimentPlan,
        choice: &ModelChoice,
        progress: Progress,
    ) -> Result<Experiment, Error> {
        let settings = self.current_settings(&plan.company).await?;
        let models = Models::chosen(choice, &settings.model, &self.environment).ok_or(Error::NoModel)?;
        let session = models.session_of(plan.calls())?;
        progress(Event::Notice(plan.words()));
        if !plan.cases.is_empty() {
            models.disclose(Some(&self.store), &plan.company, &progress).await;
        }
        let (mut cases, mut left_out) = (Vec::new(), plan.left_out.clone());
        for (case, number) in plan.cases.iter().zip(1..) {
            progress(Event::Replaying { case: number, of: plan.cases.len() });
            let analysis = self.analysis(&plan.company, case.run, &settings).await?;
            match pair(&session, &analysis, case, &plan).await {
                Ok(paired) => cases.push(paired),
                Err(reason) => left_out.push(LeftOut { run: case.run, reason }),
            }
        }
        let (calls, (gains, conclusion)) = (models::calls(&session), experiment::compare(&cases));
        let ExperimentPlan { company: company_id, agent, versions: [baseline, candidate], .. } = plan;
        let (id, created_at, model) = (Uuid::now_v7(), clock::now(), models::usage(&session, &calls));
        let experiment = Experiment {
            id,
            created_at,
            company_id,
            agent,
            baseline,
            candidate,
            cases,
            left_out,
            gains,
            conclusion,
            model,
        };
        if !calls.is_empty()
            && let Err(error) = self.store.save_experiment(&experiment, &calls).await
        {
            progress(Event::Notice(format!("The experiment was not saved. {error}")));
        }
        if let Some(fault) = calls.iter().rev().find_map(|call| call.fault.clone())
            && (experiment.cases.is_empty() || calls.iter().all(|call| call.fault.is_some()))
        {
            return Err(Error::NothingReplayed(fault));
        }
        match self.publish(&experiment, &settings).await {
            Ok(None) => {}
            Ok(Some(url)) => progress(Event::Notice(format!("It is in Phoenix at {url}"))),
            Err(error) => progress(Event::Notice(format!("The experiment did not reach Phoenix. {error}"))),
        }
        Ok(experiment)
    }

    async fn publish(&self, experiment: &Experiment, settings: &Settings) -> Result<Option<String>, Error> {
        let Some(collector) = self.environment.collector()?.filter(|_| !experiment.cases.is_empty()) else {
            return Ok(None);
        };
        let mut shown = experiment.clone();
        for case in shown.cases.iter_mut().filter(|_| settings.tracing.hide_text) {
            case.brief.clear();
            [&mut case.baseline, &mut case.candidate]
                .into_iter()
                .flat_map(|replay| &mut replay.advice)
                .for_each(String::clear);
        }
        Ok(Some(collector.publish(&shown).await?))
    }
}

async fn pair(
    session: &Session,
    analysis: &Analysis,
    case: &Case,
    plan: &ExperimentPlan,
) -> Result<PairedCase, String> {
    let replay = async |instruction: &str| {
        let start = clock::now();
        let (advice, scores) = experiment::replay(session, analysis, plan.agent, instruction).await?;
        Ok::<_, String>(Replay { start, end: clock::now(), advice, scores })
    };
    let (baseline, candidate) = tokio::join!(replay(&plan.instructions[0]), replay(&plan.instructions[1]));
    let brief = analysis.brief(plan.agent).text().to_owned();
    Ok(PairedCase { run: case.run, as_of: case.as_of, brief, baseline: baseline?, candidate: candidate? })
}
