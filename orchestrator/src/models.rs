//! Which models a run uses, and the record of what it asked them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wco_ledger::{CompanyId, ModelSettings, Provider};
use wco_llm::{Attempt, Budget, Call, Endpoint, Gemini, Model, OpenAi, Role, Session, Usage};
use wco_report::{self as report, ModelCall, ModelUse, Tokens};
use wco_storage::Store;

use crate::{Environment, Error, Event, Progress};

/// A local server answers to any id.
const OPENAI_ADVISER: &str = "gpt-6.1-terra";
const OPENAI_JUDGE: &str = "gpt-6.1-sol";

/// What the user asked for, which wins over the books' settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ModelChoice {
    pub provider: Option<Provider>,
    pub adviser: Option<String>,
    pub judge: Option<String>,
}

pub(crate) struct Models<'a> {
    settings: ModelSettings,
    environment: &'a Environment,
}

impl<'a> Models<'a> {
    /// None if the rules are to advise.
    pub fn chosen(
        choice: &ModelChoice,
        settings: &ModelSettings,
        environment: &'a Environment,
    ) -> Option<Models<'a>> {
        let provider = choice.provider.unwrap_or(settings.provider);
        // The settings' ids belong to the settings' provider, if they name one.
        let inherits = [provider, Provider::None].contains(&settings.provider);
        let id = |chosen: &Option<String>, set: &Option<String>| {
            chosen.clone().or(set.clone().filter(|_| inherits))
        };
        let (adviser, judge) = (id(&choice.adviser, &settings.adviser), id(&choice.judge, &settings.judge));
        let settings = ModelSettings { provider, adviser, judge, ..settings.clone() };
        (provider != Provider::None).then_some(Models { settings, environment })
    }

    fn provider(&self) -> Provider {
        self.settings.provider
    }

    pub fn session(&self) -> Result<Session, Error> {
        let ModelSettings { max_calls: calls, max_retries: retries, max_tokens: tokens, .. } = self.settings;
        self.within(Budget { calls, retries, tokens })
    }

    /// For a job that has told the user how many calls it makes. Its other limits grow with them.
    pub fn session_of(&self, calls: usize) -> Result<Session, Error> {
        let calls = u32::try_from(calls).unwrap_or(u32::MAX);
        let runs = calls.div_ceil(ModelSettings::default().max_calls);
        let (retries, tokens) = (
            self.settings.max_retries.saturating_mul(runs),
            self.settings.max_tokens.saturating_mul(runs.into()),
        );
        self.within(Budget { calls, retries, tokens })
    }

    fn within(&self, budget: Budget) -> Result<Session, Error> {
        let service = self.environment.service(self.provider());
        match (self.provider(), &service.key, &service.base_url) {
            (Provider::Gemini, None, _) => return Err(Error::NoKey { variable: "GEMINI_API_KEY" }),
            (Provider::OpenAi, None, None) => return Err(Error::NoKey { variable: "OPENAI_API_KEY" }),
            _ => {}
        }
        let session = Session::new(self.model(Role::Adviser)?, self.model(Role::Judge)?, budget);
        Ok(session.telling(self.environment.waits.clone()))
    }

    /// Needs no key.
    pub fn rehearsal(&self) -> Result<Session, Error> {
        Ok(Session::rehearsal(self.model(Role::Adviser)?, self.model(Role::Judge)?))
    }

    fn model(&self, role: Role) -> Result<Arc<dyn Model>, Error> {
        let service = self.environment.service(self.provider());
        let timeout = Duration::from_secs(self.settings.timeout_seconds.into());
        let endpoint = Endpoint {
            base_url: service.base_url.clone(),
            key: service.key.clone(),
            timeout,
            reply_tokens: self.settings.reply_tokens,
        };
        let (adviser, judge) = (self.settings.adviser.as_deref(), self.settings.judge.as_deref());
        Ok(match (self.provider(), role) {
            (Provider::OpenAi, Role::Adviser) => {
                Arc::new(OpenAi::new(adviser.unwrap_or(OPENAI_ADVISER), &endpoint)?)
            }
            // Another server may have only the one model that the user named.
            (Provider::OpenAi, Role::Judge) => {
                Arc::new(OpenAi::new(judge.or(adviser).unwrap_or(OPENAI_JUDGE), &endpoint)?)
            }
            (_, Role::Adviser) => Arc::new(Gemini::new(adviser.unwrap_or(Gemini::ADVISER), &endpoint)?),
            (_, Role::Judge) => Arc::new(Gemini::new(judge.unwrap_or(Gemini::JUDGE), &endpoint)?),
        })
    }

    /// Tells the user what is sent, unless the store shows that this company has used the provider before.
    pub async fn disclose(&self, store: Option<&Store>, company: &CompanyId, progress: &Progress) {
        let provider = self.provider().to_string();
        if let Some(store) = store
            && store.has_used_provider(company, &provider).await.unwrap_or(false)
        {
            return;
        }
        progress(Event::Notice(self.disclosure()));
    }

    fn disclosure(&self) -> String {
        let names = match self.settings.share_names {
            true => {
                "with their names, since `share_names` is on (traces hold them too, unless `hide_text` is on)"
            }
            false => "under aliases, not their names",
        };
        let (recipient, terms) = match self.provider() {
            Provider::OpenAi => {
                ("the server at OPENAI_BASE_URL, or else OpenAI", "Its operator's terms decide what is kept.")
            }
            _ => (
                "Google's Gemini",
                "On the free tier, Google may read this traffic and train on it; use a paid key for real books.",
            ),
        };
        format!(
            "This sends to {recipient}: your objective and your reasons for decisions, totals and ratios, the weekly forecast by category, and figures for a few \
             customers, suppliers and items {names}. No ledger row is sent. {terms} `--show-prompts` prints the requests \
             without sending them."
        )
    }
}

pub(crate) fn calls(session: &Session) -> Vec<ModelCall> {
    let record = |call: Call| ModelCall {
        attempt: match call.attempt {
            Attempt::First => report::Attempt::First,
            Attempt::Retry => report::Attempt::Retry,
            Attempt::Repair => report::Attempt::Repair,
        },
        tokens: tokens(call.usage),
        milliseconds: call.elapsed.as_millis().try_into().unwrap_or(u64::MAX),
        schema: call.schema.to_string(),
        label: call.label,
        provider: call.provider,
        model: call.model,
        model_version: call.model_version,
        system: call.system,
        user: call.user,
        reply: call.reply,
        fault: call.fault,
    };
    session.calls().into_iter().map(record).collect()
}

/// None if nothing was asked.
pub(crate) fn usage(session: &Session, calls: &[ModelCall]) -> Option<ModelUse> {
    let sum =
        |part: fn(&Tokens) -> u64| calls.iter().map(|call| part(&call.tokens)).fold(0, u64::saturating_add);
    let adviser = session.model(Role::Adviser);
    (!calls.is_empty()).then(|| ModelUse {
        provider: adviser.provider().to_owned(),
        adviser: adviser.id().to_owned(),
        judge: session.model(Role::Judge).id().to_owned(),
        prompts: BTreeMap::new(),
        calls: calls.len(),
        tokens: tokens(Usage {
            input: sum(|it| it.input),
            output: sum(|it| it.output),
            thinking: sum(|it| it.thinking),
        }),
    })
}

fn tokens(usage: Usage) -> Tokens {
    Tokens { input: usage.input, output: usage.output, thinking: usage.thinking, total: usage.total() }
}
