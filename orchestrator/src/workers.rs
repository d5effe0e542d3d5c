//! Runs heavy work on threads and connections of its own, so that a server's pages never wait behind it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{Semaphore, mpsc, oneshot};
use wco_ledger::CompanyId;
use wco_llm::{Wait, Waits};

use crate::{Environment, Error, Turn};

const COMPUTING_AT_ONCE: usize = 4;
/// So one company always leaves room for another.
const COMPUTING_FOR_A_COMPANY: usize = 2;
/// With those that wait for a model, each of which keeps a thread and its books.
const BEGUN_FOR_A_COMPANY: usize = 6;
const STACK_BYTES: usize = 8 << 20;

/// Clones share their limits.
#[derive(Clone)]
pub struct Workers {
    environment: Environment,
    computing: Arc<Semaphore>,
    shares: Arc<Mutex<BTreeMap<CompanyId, Share>>>,
    own: Share,
}

#[derive(Clone)]
struct Share {
    begun: Arc<Semaphore>,
    computing: Arc<Semaphore>,
}

impl Default for Share {
    fn default() -> Share {
        let [begun, computing] =
            [BEGUN_FOR_A_COMPANY, COMPUTING_FOR_A_COMPANY].map(|most| Arc::new(Semaphore::new(most)));
        Share { begun, computing }
    }
}

impl Workers {
    pub(crate) fn new(environment: &Environment) -> Workers {
        let computing = Arc::new(Semaphore::new(COMPUTING_AT_ONCE));
        Workers { environment: environment.clone(), computing, shares: Arc::default(), own: Share::default() }
    }

    /// The same workers, whose work now counts against this company's share.
    pub(crate) fn for_company(&self, company: &CompanyId) -> Workers {
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        Workers { own: shares.entry(company.clone()).or_default().clone(), ..self.clone() }
    }

    pub async fn turn(&self) -> Turn {
        Turn::take(vec![self.own.computing.clone(), self.computing.clone()]).await
    }

    /// `work` must not wait for these same workers, or it could wait for its own permit.
    pub async fn run<T, F>(&self, work: impl FnOnce(Environment) -> F + Send + 'static) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>>,
    {
        let fault = |cause: &dyn ToString| Error::Internal(format!("a worker ({})", cause.to_string()));
        let permit = self.own.begun.clone().acquire_owned().await.map_err(|it| fault(&it))?;
        let turn = self.turn().await;
        let ((waits, told), (done, result)) = (Waits::channel(), oneshot::channel());
        let environment = self.environment.telling(waits);
        let thread = move || {
            let outcome = tokio::runtime::Runtime::new().map(|runtime| {
                runtime.spawn(follow(turn, told));
                runtime.block_on(work(environment))
            });
            drop((done.send(outcome), permit));
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(thread).map_err(|it| fault(&it))?;
        result.await.map_err(|it| fault(&it))?.map_err(|it| fault(&it))?
    }
}

/// It keeps the turn until the worker's runtime ends, though the work may drop its environment sooner.
async fn follow(mut turn: Turn, mut told: mpsc::UnboundedReceiver<Wait>) {
    while let Some(wait) = told.recv().await {
        match wait {
            Wait::Begun => turn.begin_wait(),
            Wait::Ended(leave) => {
                turn.end_wait().await;
                drop(leave);
            }
        }
    }
    std::future::pending().await
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Starts work that never ends, and says on the channel that it has begun.
    fn occupy(workers: &Workers, waits_for_a_model: bool, begun: &mpsc::UnboundedSender<()>) {
        let (workers, begun) = (workers.clone(), begun.clone());
        let work = async move |environment: Environment| {
            begun.send(()).unwrap();
            let never = std::future::pending::<Result<(), Error>>();
            if waits_for_a_model { environment.waits.during(never).await } else { never.await }
        };
        tokio::spawn(async move { workers.run(work).await });
    }

    #[tokio::test]
    async fn one_company_leaves_room_and_a_wait_for_a_model_takes_none() {
        let (all, (begun, mut have_begun)) = (Workers::new(&Environment::read()), mpsc::unbounded_channel());
        let [busy, waiting, other] = ["Busy", "Waiting", "Other"]
            .map(|id| all.for_company(&serde_json::from_value(id.into()).unwrap()));
        for _ in 0..10 {
            occupy(&busy, false, &begun);
            occupy(&waiting, true, &begun);
        }
        let check = async {
            for _ in 0..COMPUTING_FOR_A_COMPANY + BEGUN_FOR_A_COMPANY {
                have_begun.recv().await;
            }
            other.run(async |_| Ok("done")).await.unwrap()
        };
        // The limit only keeps a broken test from hanging.
        assert_eq!(tokio::time::timeout(std::time::Duration::from_secs(120), check).await, Ok("done"));
        assert!(have_begun.is_empty());
    }
}
