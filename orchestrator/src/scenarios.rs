//! The company's saved scenarios, which each run prices again.

use std::sync::Arc;

use serde_json::Value;
use wco_agents::Analysis;
use wco_ledger::{Books, Finding, FindingCode, Scenario, SourceFile};
use wco_report::{Report, SavedScenario};

use crate::compare::MOST_SCENARIOS;
use crate::weekly::{checked, new_id};
use crate::{Error, Fault, History};

impl History {
    /// The oldest first.
    pub async fn scenarios(&self) -> Result<Vec<SavedScenario>, Error> {
        Ok(self.store.entries(self.only_company()?, None).await?)
    }

    /// `scenario` has the keys of a scenario file.
    pub async fn save_scenario(&self, scenario: &Value, by: &str) -> Result<SavedScenario, Error> {
        let name = checked("A saved scenario's name", scenario["name"].as_str().unwrap_or_default(), 60)?;
        self.save_scenario_text(&name, text_of(scenario)?, by).await
    }

    /// It takes the place of one of the same name. `name` counts if the text gives none.
    pub async fn save_scenario_text(
        &self,
        name: &str,
        text: String,
        by: &str,
    ) -> Result<SavedScenario, Error> {
        let name = read(name, &text, &self.latest_books().await?)?.name;
        let (same, others): (Vec<_>, Vec<_>) =
            self.scenarios().await?.into_iter().partition(|it| it.name == name);
        if others.len() >= MOST_SCENARIOS {
            return Err(Fault::Conflict
                .saying(format!("{MOST_SCENARIOS} scenarios are saved already. Remove one first.")));
        }
        let saved = SavedScenario { id: new_id(), name, text, by: by.to_owned() };
        self.store.add_entry(self.only_company()?, saved.id, &saved).await?;
        for earlier in same {
            self.remove_scenario(&earlier.id.short(), by).await?;
        }
        Ok(saved)
    }

    /// By its id or its name.
    pub async fn remove_scenario(&self, name: &str, by: &str) -> Result<SavedScenario, Error> {
        let named = self.scenarios().await?.into_iter().find(|it| it.name == name).map(|it| it.id.short());
        self.withdraw("scenario", named.as_deref().unwrap_or(name), by, |it: &SavedScenario| it.id).await
    }
}

pub(crate) fn text_of(scenario: &Value) -> Result<String, Error> {
    toml::to_string(scenario).map_err(|_| {
        Fault::Invalid
            .saying("A scenario must be an object with a list of changes under `change`, and no null.")
    })
}

/// Its text is nobody's file, so a fault is told without its line.
pub(crate) fn read(name: &str, text: &str, books: &Books) -> Result<Scenario, Error> {
    let file = SourceFile { name: format!("{name}.toml"), bytes: text.into() };
    wco_ingest::parse_scenario(&file, books).map_err(|error| {
        let wco_ingest::Error::Unusable { problems, .. } = &error else { return error.into() };
        let plain = |problem: &String| {
            let rest = problem.strip_prefix(&file.name).unwrap_or(problem);
            format!(
                "{name}: {}.",
                rest.split_once(": ").map_or(rest, |(_, what)| what).trim().trim_end_matches('.')
            )
        };
        Fault::Invalid.saying(problems.iter().map(plain).collect::<Vec<_>>().join("\n"))
    })
}

/// One that no longer fits the books, as when its customer has gone, is a finding.
pub(crate) fn price(saved: &[SavedScenario], books: &Books, report: &mut Report) {
    for it in saved {
        match read(&it.name, &it.text, books) {
            Ok(scenario) => {
                report
                    .scenarios
                    .push(Analysis::of(Arc::new(wco_agents::suppose(books.clone(), scenario))).outcome());
            }
            Err(error) => {
                let message = format!("A saved scenario does not fit these books, and is left out. {error}");
                report.findings.push(Finding::warning(FindingCode::ScenarioUnpriced, message));
            }
        }
    }
}
