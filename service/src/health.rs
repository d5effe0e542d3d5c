//! Whether the server can work. Anyone may ask, so the answer names no place and costs no model call.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};
use wco_orchestrator::{Health, collector_health, model_health};
use wco_storage::StoreError;

use crate::Service;

const WAIT: Duration = Duration::from_secs(3);
/// Anyone may ask, so they must not be able to keep the disk busy.
const ROOM_TRIED_EVERY: Duration = Duration::from_secs(10);
const COLLECTOR_ASKED_EVERY: Duration = Duration::from_secs(30);

/// The last answer to a question that costs something.
#[derive(Default)]
pub(crate) struct Seen(Mutex<Option<(Instant, Health)>>);

impl Seen {
    async fn or_else(&self, lasts: Duration, ask: impl Future<Output = Health>) -> Health {
        let mut seen = self.0.lock().await;
        if let Some((_, health)) = seen.filter(|(at, _)| at.elapsed() < lasts) {
            return health;
        }
        let health = ask.await;
        seen.insert((Instant::now(), health)).1
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct ServiceHealth {
    /// The store's, since the server works without the other two.
    pub status: Health,
    pub store: Health,
    /// Whether one is set up, with a key. It is not called.
    pub model: Health,
    pub collector: Health,
}

impl Service {
    pub async fn health(&self) -> ServiceHealth {
        let collector =
            async { timeout(WAIT, collector_health(&self.environment)).await.unwrap_or(Health::Failed) };
        let (store, collector) =
            tokio::join!(self.store_health(), self.collector.or_else(COLLECTOR_ASKED_EVERY, collector));
        ServiceHealth { status: store, store, model: model_health(&self.environment, &self.model), collector }
    }

    async fn store_health(&self) -> Health {
        match in_time(self.store.ping()).await {
            Health::Ok => self.room.or_else(ROOM_TRIED_EVERY, in_time(self.store.check_room())).await,
            failed => failed,
        }
    }
}

async fn in_time(check: impl Future<Output = Result<(), StoreError>>) -> Health {
    if matches!(timeout(WAIT, check).await, Ok(Ok(()))) { Health::Ok } else { Health::Failed }
}
