//! Runs heavy work on threads and connections of its own, so that a server's pages never wait behind it.

use std::sync::Arc;

use tokio::sync::{Semaphore, oneshot};

use crate::{Environment, Error};

/// A server's jobs take at most two of these.
const WORK_AT_ONCE: usize = 4;
const STACK_BYTES: usize = 8 << 20;

/// Clones share one limit.
#[derive(Clone)]
pub struct Workers {
    environment: Environment,
    permits: Arc<Semaphore>,
}

impl Workers {
    pub fn new(environment: &Environment) -> Workers {
        Workers { environment: environment.clone(), permits: Arc::new(Semaphore::new(WORK_AT_ONCE)) }
    }

    /// `work` must not wait for these same workers, or it could wait for its own permit.
    pub async fn run<T, F>(&self, work: impl FnOnce(Environment) -> F + Send + 'static) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>>,
    {
        let fault = |cause: &dyn ToString| Error::Internal(format!("a worker ({})", cause.to_string()));
        let permit = self.permits.clone().acquire_owned().await.map_err(|it| fault(&it))?;
        let environment = self.environment.clone();
        let (done, result) = oneshot::channel();
        let thread = move || {
            let outcome = tokio::runtime::Runtime::new().map(|runtime| runtime.block_on(work(environment)));
            drop((done.send(outcome), permit));
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(thread).map_err(|it| fault(&it))?;
        result.await.map_err(|it| fault(&it))?.map_err(|it| fault(&it))?
    }
}
