//! Whether the server can work. Anyone may ask, so the answer names no place and costs no model call.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::{Instant, timeout};
use wco_ledger::Provider;

use super::Service;
use crate::models::Models;
use crate::{Health, doctor};

const WAIT: Duration = Duration::from_secs(3);
const COLLECTOR_ASKED_EVERY: Duration = Duration::from_secs(30);

pub(super) type Seen = (Instant, Health);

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
        ServiceHealth { status: store, store, model: self.model_health(), collector }
    }

    fn model_health(&self) -> Health {
        let has_key = || {
            [Provider::Gemini, Provider::OpenAi].iter().any(|it| self.environment.service(*it).key.is_some())
        };
        match Models::chosen(&self.model, &Default::default(), &self.environment) {
            Some(models) => models.session().map_or(Health::Failed, |_| Health::Ok),
            // A company's own settings may still choose one.
            None if self.model.provider.is_none() && has_key() => Health::Ok,
            None => Health::Off,
        }
    }

    async fn collector_health(&self) -> Health {
        let mut seen = self.collector.lock().await;
        if let Some((_, health)) = seen.filter(|(at, _)| at.elapsed() < COLLECTOR_ASKED_EVERY) {
            return health;
        }
        let health =
            timeout(WAIT, doctor::collector(&self.environment)).await.map_or(Health::Failed, |it| it.health);
        seen.insert((Instant::now(), health)).1
    }
}
