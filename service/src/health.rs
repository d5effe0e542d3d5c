//! Whether the server can work. Anyone may ask, so the answer names no place and costs no model call.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::{Instant, timeout};
use wco_orchestrator::{Health, collector_health, model_health};

use crate::Service;

const WAIT: Duration = Duration::from_secs(3);
const COLLECTOR_ASKED_EVERY: Duration = Duration::from_secs(30);

pub(crate) type Seen = (Instant, Health);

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
        let (ping, collector) = tokio::join!(timeout(WAIT, self.store.ping()), self.collector_health());
        let store = if matches!(ping, Ok(Ok(()))) { Health::Ok } else { Health::Failed };
        ServiceHealth { status: store, store, model: model_health(&self.environment, &self.model), collector }
    }

    async fn collector_health(&self) -> Health {
        let mut seen = self.collector.lock().await;
        if let Some((_, health)) = seen.filter(|(at, _)| at.elapsed() < COLLECTOR_ASKED_EVERY) {
            return health;
        }
        let health = timeout(WAIT, collector_health(&self.environment)).await.unwrap_or(Health::Failed);
        seen.insert((Instant::now(), health)).1
    }
}
