//! Reading a company's prompt versions, and a person's say over them.

use wco_evaluator::prompts::{Lineage, Refusal};
use wco_report::{Agent, Experiment, PromptEvent, PromptVersion, Version};
use wco_storage::Cases;

use crate::learning::{self, JUDGED_CASES};
use crate::{Error, History, clock};

const EXPERIMENTS_SHOWN: usize = 20;

impl History {
    /// Every version of an agent's prompt, the base first.
    pub async fn prompts(&self, agent: Agent) -> Result<Vec<PromptVersion>, Error> {
        let cases = match self.company()? {
            Some(company) => self.store.cases(company, agent, Cases::Judged, JUDGED_CASES).await?,
            None => Vec::new(),
        };
        Ok(self.lineage(agent).await?.versions(&cases))
    }

    /// By default the newest.
    pub async fn prompt(&self, agent: Agent, version: Option<Version>) -> Result<PromptVersion, Error> {
        let found = self
            .prompts(agent)
            .await?
            .into_iter()
            .rfind(|it| version.is_none_or(|version| it.version == version));
        Ok(found.ok_or(Refusal::NoSuchVersion(agent, version.unwrap_or(Version::BASE)))?)
    }

    /// Those in which this version took part, the newest first.
    pub async fn experiments(&self, prompt: &PromptVersion) -> Result<Vec<Experiment>, Error> {
        let Some(company) = self.company()? else { return Ok(Vec::new()) };
        let mut experiments = self.store.experiments(company, prompt.agent, EXPERIMENTS_SHOWN).await?;
        experiments.retain(|it| [it.baseline, it.candidate].contains(&prompt.version));
        Ok(experiments)
    }

    pub async fn approve_prompt(&self, agent: Agent, by: &str) -> Result<Vec<PromptEvent>, Error> {
        self.record(vec![self.lineage(agent).await?.approve(by, clock::now())?]).await
    }

    pub async fn roll_back_prompt(
        &self,
        agent: Agent,
        version: Option<Version>,
        by: &str,
        reason: &str,
    ) -> Result<Vec<PromptEvent>, Error> {
        self.record(self.lineage(agent).await?.roll_back(version, by, reason, clock::now())?).await
    }

    async fn record(&self, events: Vec<PromptEvent>) -> Result<Vec<PromptEvent>, Error> {
        self.store.save_prompt_events(self.company()?.ok_or(Error::NoRuns)?, &events).await?;
        Ok(events)
    }

    pub(crate) async fn lineage(&self, agent: Agent) -> Result<Lineage, Error> {
        match self.company()? {
            Some(company) => Ok(learning::lineage(&self.store, company, agent).await?),
            None => Ok(Lineage::base(agent)),
        }
    }
}
