//! The agents' graph: what each task needs, and what it leaves for the next.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use enum_map::EnumMap;
use tokio::task::block_in_place;
use tracing::{Instrument, info_span};
use wco_agents::{Adviser, Analysis, Counsel, Roadmap, cash_flow, inventory, payables, receivables};
use wco_evaluator::{Dissent, Dossier, Verdict, second_look};
use wco_forecast::Evidence;
use wco_ledger::{Books, Finding, FindingCode};
use wco_llm::Session;
use wco_report::{Agent, SecondLook};

use crate::graph::{self, Graph};
use crate::learning::Past;
use crate::plan::Standing;
use crate::{Error, Event, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Task {
    /// For the cash-flow agent, the forecast.
    Analyse(Agent),
    /// For the cash-flow agent, the roadmap.
    Advise(Agent),
    Judge(Agent),
    Advocate,
    Review,
}

fn graph(is_judged: bool) -> Graph<Task> {
    let (forecast, roadmap) = (Task::Analyse(Agent::CashFlow), Task::Advise(Agent::CashFlow));
    let specialists = Agent::SPECIALISTS.into_iter().flat_map(|agent| {
        [(Task::Analyse(agent), forecast), (forecast, Task::Advise(agent)), (Task::Advise(agent), roadmap)]
    });
    let judges = Agent::ALL.map(Task::Judge).into_iter().chain([Task::Advocate, Task::Review]);
    let judges = judges.filter(|_| is_judged).map(|task| (roadmap, task));
    Graph::from_edges(specialists.chain(judges))
}

pub(crate) struct Outcome {
    pub analysis: Analysis,
    pub roadmap: Roadmap,
    pub verdicts: EnumMap<Agent, Verdict>,
    pub dissent: Dissent,
    pub second_look: Option<SecondLook>,
    /// Tasks that failed.
    pub findings: Vec<Finding>,
}

/// Where tasks leave their results.
struct Board {
    books: Arc<Books>,
    standing: Arc<Standing>,
    session: Option<Arc<Session>>,
    past: Arc<Past>,
    progress: Progress,
    /// Both ledgers' agents need it, and the first to ask works it out.
    evidence: OnceLock<Arc<Evidence>>,
    studies: Mutex<Studies>,
    analysis: OnceLock<Analysis>,
    /// The cash flow agent gives the roadmap instead.
    counsel: EnumMap<Agent, OnceLock<Counsel>>,
    roadmap: OnceLock<Roadmap>,
    verdicts: EnumMap<Agent, OnceLock<Verdict>>,
    dissent: OnceLock<Dissent>,
    second_look: OnceLock<(Option<SecondLook>, Vec<Finding>)>,
}

#[derive(Default)]
struct Studies {
    receivables: Option<receivables::Study>,
    payables: Option<payables::Study>,
    inventory: Option<inventory::Study>,
}

/// A fault in advice or judging costs only that. A fault in the figures fails the run.
pub(crate) async fn run(
    books: Arc<Books>,
    standing: Arc<Standing>,
    session: Option<Arc<Session>>,
    past: Arc<Past>,
    progress: Progress,
) -> Result<Outcome, Error> {
    let tasks = graph(session.is_some());
    let board = Arc::new(Board {
        books,
        standing,
        session,
        past,
        progress,
        evidence: OnceLock::new(),
        studies: Mutex::default(),
        analysis: OnceLock::new(),
        counsel: EnumMap::default(),
        roadmap: OnceLock::new(),
        verdicts: EnumMap::default(),
        dissent: OnceLock::new(),
        second_look: OnceLock::new(),
    });
    let start = |task| board.clone().work(task).in_current_span();
    let failed = graph::run(&tasks, start).await.map_err(|cycle| Error::Internal(cycle.to_string()))?;

    let fault = || Error::Internal(format!("{failed:?}"));
    let board = Arc::into_inner(board).ok_or_else(fault)?;
    let peers = board.peers();
    let analysis = board.analysis.into_inner().ok_or_else(fault)?;
    let roadmap = match board.roadmap.into_inner() {
        Some(roadmap) => roadmap,
        None => cash_flow::advise(&analysis, &peers, Adviser::Rules).await,
    };
    let verdicts = board.verdicts.map(|_, verdict| verdict.into_inner().unwrap_or_default());
    let dissent = board.dissent.into_inner().unwrap_or_default();
    let (second_look, mut findings) = board.second_look.into_inner().unwrap_or_default();
    findings.extend(failed.into_iter().map(failure));
    Ok(Outcome { analysis, roadmap, verdicts, dissent, second_look, findings })
}

impl Board {
    async fn work(self: Arc<Self>, task: Task) {
        (self.progress)(Event::Started(task));
        match task {
            Task::Analyse(agent) => block_in_place(|| self.analyse(agent)),
            Task::Advise(agent) => self.advise(agent).await,
            Task::Judge(agent) => self.judge(agent).await,
            Task::Advocate => self.argue().await,
            Task::Review => self.review().await,
        }
        (self.progress)(Event::Finished(task));
    }

    fn analyse(&self, agent: Agent) {
        let _span =
            info_span!("analyse", kind = "CHAIN", title = format!("analyse {}", agent.key())).entered();
        let studies = || self.studies.lock().unwrap_or_else(PoisonError::into_inner);
        let evidence = || self.evidence.get_or_init(|| Evidence::of(&self.books));
        // Each right-hand side is computed before the lock is taken, so the three overlap.
        match agent {
            Agent::Receivables => studies().receivables = Some(receivables::analyse(&self.books, evidence())),
            Agent::Payables => studies().payables = Some(payables::analyse(&self.books, evidence())),
            Agent::Inventory => studies().inventory = Some(inventory::analyse(&self.books)),
            Agent::CashFlow => {
                let Studies { receivables, payables, inventory } = std::mem::take(&mut *studies());
                if let (Some(receivables), Some(payables), Some(inventory)) =
                    (receivables, payables, inventory)
                {
                    let mut analysis = Analysis::new(self.books.clone(), receivables, payables, inventory);
                    analysis.remember(&self.past.cases, &self.past.rulings);
                    analysis.aim_at(self.standing.goal);
                    analysis.reprice(self.standing.current.clone());
                    self.analysis.get_or_init(|| analysis);
                }
            }
        }
    }

    async fn advise(&self, agent: Agent) {
        let Some(analysis) = self.analysis.get() else { return };
        let instruction = &self.past.instruction(agent);
        let adviser =
            self.session.as_deref().map_or(Adviser::Rules, |session| Adviser::Model { session, instruction });
        if Agent::SPECIALISTS.contains(&agent) {
            let counsel = wco_agents::advise(analysis, agent, adviser).await;
            self.counsel[agent].get_or_init(|| counsel);
        } else {
            let roadmap = cash_flow::advise(analysis, &self.peers(), adviser).await;
            self.roadmap.get_or_init(|| roadmap);
        }
    }

    async fn judge(&self, agent: Agent) {
        if let (Some(session), Some(analysis), Some(roadmap)) =
            (&self.session, self.analysis.get(), self.roadmap.get())
        {
            let verdict =
                wco_evaluator::judge(session, analysis, &Dossier::of(analysis, roadmap, agent)).await;
            self.verdicts[agent].get_or_init(|| verdict);
        }
    }

    async fn argue(&self) {
        if let (Some(session), Some(analysis), Some(roadmap)) =
            (&self.session, self.analysis.get(), self.roadmap.get())
        {
            let dissent = wco_evaluator::argue(session, analysis, roadmap).await;
            self.dissent.get_or_init(|| dissent);
        }
    }

    async fn review(&self) {
        if let (Some(session), Some(analysis), Some(roadmap)) =
            (&self.session, self.analysis.get(), self.roadmap.get())
        {
            let look =
                second_look::review(session, &self.past.instruction(Agent::CashFlow), analysis, roadmap)
                    .await;
            self.second_look.get_or_init(|| look);
        }
    }

    fn peers(&self) -> Vec<Counsel> {
        self.counsel.values().filter_map(OnceLock::get).cloned().collect()
    }
}

fn failure(task: Task) -> Finding {
    let (agent, missing) = match task {
        Task::Analyse(agent) | Task::Advise(agent) => (agent, "advice"),
        Task::Judge(agent) => (agent, "scores"),
        Task::Advocate => (Agent::CashFlow, "devil's advocate"),
        Task::Review => (Agent::CashFlow, "review"),
    };
    let message = format!(
        "A fault in wco itself cost the {} agent its {missing}. The figures are not affected. Please report it.",
        agent.label().to_lowercase()
    );
    Finding::error(FindingCode::AgentFailed, message)
}
