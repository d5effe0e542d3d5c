//! Tests the store, the models and the collector. It sends nothing from anyone's books.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;
use wco_ledger::{ModelSettings, Provider};
use wco_llm::{AskError, Cause, Request, Role, Session};

use crate::models::Models;
use crate::run::{self, BooksSource, RunRequest};
use crate::{Environment, Error, ModelChoice};

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub part: &'static str,
    pub health: Health,
    /// What was found and, if it is not well, what to do.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Optional, and not set up.
    Off,
    Failed,
}

impl Diagnosis {
    fn of(part: &'static str, found: Result<String, impl ToString>) -> Diagnosis {
        match found {
            Ok(message) => Diagnosis { part, health: Health::Ok, message },
            Err(error) => Diagnosis { part, health: Health::Failed, message: error.to_string() },
        }
    }

    fn off(part: &'static str, message: &str) -> Diagnosis {
        Diagnosis { part, health: Health::Off, message: message.to_owned() }
    }
}

/// With `books`, it also reads them, and tests the models that their settings choose.
pub async fn diagnose(
    environment: &Environment,
    books: Option<PathBuf>,
    choice: &ModelChoice,
) -> Vec<Diagnosis> {
    let read = books.map(|path| run::read(&RunRequest::of(BooksSource::Path(path))).map(|(_, books)| books));
    let settings = read.iter().flatten().next().map(|books| books.settings.model.clone()).unwrap_or_default();
    let books = read.map(|read| {
        Diagnosis::of("books", read.map(|books| format!("{} can be read.", books.settings.name)))
    });
    let (store, models, collector) =
        tokio::join!(store(environment), models(environment, choice, settings), collector(environment));
    books.into_iter().chain([Diagnosis::of("store", store)]).chain(models).chain([collector]).collect()
}

async fn store(environment: &Environment) -> Result<String, Error> {
    let store = environment.open_store().await?;
    store.check_writable().await?;
    store.check_room().await?;
    Ok(format!("{} can be written.", store.location()))
}

/// A key or a server that is set is tested even if no model is chosen, since that is why it was set.
async fn models(
    environment: &Environment,
    choice: &ModelChoice,
    mut settings: ModelSettings,
) -> Vec<Diagnosis> {
    let is_set = |provider: &Provider| {
        environment.service(*provider).key.is_some() || environment.service(*provider).base_url.is_some()
    };
    if settings.provider == Provider::None {
        settings.provider =
            [Provider::Gemini, Provider::OpenAi].into_iter().find(is_set).unwrap_or(Provider::None);
    }
    settings.max_retries = 0;
    let Some(models) = Models::chosen(choice, &settings, environment) else {
        return vec![Diagnosis::off(
            "model",
            "The rules advise alone. For a model, set GEMINI_API_KEY and use `--llm gemini`.",
        )];
    };
    let both = async {
        // A session remembers a refused key, so each model has its own.
        let (first, second) = (models.session_of(1)?, models.session_of(1)?);
        let requests = run::of_the_demo(models.rehearsal()?).await?;
        Ok::<_, Error>(vec![
            model(&first, "adviser", Role::Adviser, &requests).await,
            model(&second, "judge", Role::Judge, &requests).await,
        ])
    };
    both.await.unwrap_or_else(|error| vec![Diagnosis::of("model", Err(error))])
}

/// It sends the largest request that the demo company would, since a tiny one passes where a real one is refused.
async fn model(session: &Session, part: &'static str, role: Role, requests: &[(Role, Request)]) -> Diagnosis {
    const LISTED: usize = 40;
    let own = requests.iter().filter(|it| it.0 == role).map(|it| &it.1);
    let Some(request) = own.max_by_key(|it| it.user.len() + 10 * it.schema.json().to_string().len()) else {
        return Diagnosis::off(part, "There is no request to send.");
    };
    let (model, request) =
        (session.model(role), Request { label: format!("doctor.{part}"), ..request.clone() });
    let found = match session.ask(role, request, |_: &Value| Ok(())).await {
        Ok(_) => Ok(format!(
            "{} answers a full request in the form asked for, with `--llm {}`.",
            model.id(),
            model.provider()
        )),
        Err(AskError::Failed(failure)) if failure.cause() == Cause::UnknownModel => {
            let offered = model.offered().await;
            let listed = offered
                .iter()
                .take(LISTED)
                .map(|it| wco_agents::clip(&it.replace(char::is_control, ""), 60))
                .collect::<Vec<_>>()
                .join(", ");
            Err(if offered.is_empty() {
                failure.to_string()
            } else {
                format!("{failure} It may have been retired. On offer: {listed}.")
            })
        }
        Err(error) => Err(error.to_string()),
    };
    Diagnosis::of(part, found)
}

async fn collector(environment: &Environment) -> Diagnosis {
    match environment.collector() {
        Ok(Some(it)) => Diagnosis::of(
            "collector",
            it.check().await.map(|()| format!("{} accepts traces.", it.location())),
        ),
        Ok(None) => Diagnosis::off(
            "collector",
            "Traces stay in the store. To see them in Phoenix, set PHOENIX_COLLECTOR_ENDPOINT.",
        ),
        Err(error) => Diagnosis::of("collector", Err(error)),
    }
}

pub async fn collector_health(environment: &Environment) -> Health {
    collector(environment).await.health
}

/// Whether one is set up, with a key. It is not called.
pub fn model_health(environment: &Environment, choice: &ModelChoice) -> Health {
    let has_key =
        || [Provider::Gemini, Provider::OpenAi].iter().any(|it| environment.service(*it).key.is_some());
    match Models::chosen(choice, &Default::default(), environment) {
        Some(models) => models.session().map_or(Health::Failed, |_| Health::Ok),
        // A company's own settings may still choose one.
        None if choice.provider.is_none() && has_key() => Health::Ok,
        None => Health::Off,
    }
}
