//! A turn on the processors, which is given up for as long as its work waits for a model.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub struct Turn {
    limits: Vec<Arc<Semaphore>>,
    permits: Vec<OwnedSemaphorePermit>,
    /// Calls overlap, and the work's next step needs the last of them.
    waits: usize,
}

impl Turn {
    /// The narrowest limit comes first, so that no permit of a wider one is held in its queue.
    pub async fn take(limits: Vec<Arc<Semaphore>>) -> Turn {
        let mut turn = Turn { limits, permits: Vec::new(), waits: 1 };
        turn.end_wait().await;
        turn
    }

    pub fn begin_wait(&mut self) {
        self.waits += 1;
        self.permits.clear();
    }

    pub async fn end_wait(&mut self) {
        self.waits = self.waits.saturating_sub(1);
        if self.waits == 0 {
            for limit in &self.limits {
                self.permits.extend(limit.clone().acquire_owned().await);
            }
        }
    }
}
