//! Where a company's books come from: a watched folder, else its uploads, or its latest run if books were posted since.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::task::block_in_place;
use uuid::Uuid;
use wco_ingest::upload::{self, BasicSettings, SETTINGS_FILE, Use};
use wco_ledger::{CompanyId, Date, SourceFile, Table};
use wco_orchestrator::{BooksSource, Error, Fault, HeldBooks, RunRequest, clock, day_of};
use wco_report::{BooksOrigin, Preferences, RunId, RunSummary, UploadedFile};
use wco_storage::Store;

use crate::process::{Outcome, Work};
use crate::{Service, Workspace};

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Folder(PathBuf, Vec<(String, Timestamp)>),
    Upload(Vec<UploadedFile>),
    LatestRun(RunSummary),
    Given(SourceFile),
}

/// All that is needed to fetch a company's books.
#[derive(Clone, Debug)]
pub(crate) struct Shelf {
    pub company: CompanyId,
    pub preferences: Preferences,
    pub source: Source,
}

impl Service {
    pub(crate) async fn is_demo(&self, company: &CompanyId) -> Result<bool, Error> {
        Ok(self.store.runs(company, 1).await?.pop().is_some_and(|run| run.demo))
    }

    pub(crate) async fn shelf(&self, company: &CompanyId) -> Result<Option<Shelf>, Error> {
        Shelf::of(&self.store, company).await
    }
}

pub(crate) fn no_books() -> Error {
    Fault::Conflict.saying("This company has no books yet. Upload them first.")
}

impl Shelf {
    pub async fn of(store: &Store, company: &CompanyId) -> Result<Option<Shelf>, Error> {
        let (preferences, uploads) = (store.preferences(company).await?, store.uploads(company).await?);
        let source = match &preferences.folder {
            Some(folder) => Some(Source::Folder(
                folder.clone(),
                wco_ingest::modified(folder)
                    .into_iter()
                    .filter_map(|(name, at)| Some((name, at.try_into().ok()?)))
                    .collect(),
            )),
            None if uploads.iter().any(|file| Some(file.at) > preferences.posted_at) => {
                Some(Source::Upload(uploads))
            }
            None => store.runs(company, 1).await?.pop().map(Source::LatestRun),
        };
        Ok(source.map(|source| Shelf { company: company.clone(), preferences, source }))
    }

    pub fn origin(&self) -> BooksOrigin {
        match &self.source {
            Source::Folder(..) => BooksOrigin::Folder,
            Source::Upload(_) | Source::Given(_) => BooksOrigin::Upload,
            Source::LatestRun(run) if run.demo => BooksOrigin::Demo,
            Source::LatestRun(_) => BooksOrigin::LatestRun,
        }
    }

    /// A new run of these books, with no model.
    pub async fn request(
        &self,
        store: &Store,
        run: Option<RunId>,
        forecast_only: bool,
    ) -> Result<RunRequest, Error> {
        let day = |at: Option<Timestamp>| day_of(&self.preferences, at.unwrap_or_else(clock::now));
        let (mut as_of, mut skip_bad_rows): (Option<Date>, _) = (None, false);
        let (files, mut arrivals) = match &self.source {
            Source::Folder(folder, modified) => {
                (block_in_place(|| wco_ingest::load(folder))?, modified.clone())
            }
            Source::Given(file) => (vec![file.clone()], Vec::new()),
            Source::Upload(listing) => {
                let mut files = store.uploaded_files(&self.company, listing).await?;
                if !upload::has_settings(&files) {
                    files.push(first_settings(&self.company, &self.preferences)?);
                }
                (files, listing.iter().map(|file| (file.name.clone(), file.at)).collect())
            }
            Source::LatestRun(latest) => {
                let stored = store.run_files(&self.company, latest.run).await?.ok_or_else(no_books)?;
                (as_of, skip_bad_rows) = (Some(stored.as_of), stored.skip_bad_rows);
                (stored.files, Vec::new())
            }
        };
        // A new schedule or setting does not make old balances new.
        arrivals.retain(|(name, _)| match upload::use_of(name) {
            Some(Use::Table(table)) => {
                matches!(table, Table::Receivables | Table::Payables | Table::Accounts)
            }
            other => other != Some(Use::Settings) && !name.ends_with(".toml"),
        });
        let held = HeldBooks {
            company: self.company.clone(),
            files,
            received: day(arrivals.iter().map(|(_, at)| *at).max()),
            arrivals: arrivals.into_iter().map(|(name, at)| (name, day(Some(at)))).collect(),
            is_demo: self.origin() == BooksOrigin::Demo,
            fresh_from: Some(day(None) - i32::from(self.preferences.stale_after_days)),
            run: run.unwrap_or_else(|| RunId(Uuid::now_v7())),
            forecast_only,
            first_made: None,
        };
        Ok(RunRequest { as_of, skip_bad_rows, ..RunRequest::of(BooksSource::Held(Arc::new(held))) })
    }
}

pub(crate) fn first_settings(company: &CompanyId, preferences: &Preferences) -> Result<SourceFile, Error> {
    let basics = BasicSettings {
        name: Some(company.to_string()),
        currency: Some(preferences.currency),
        ..BasicSettings::default()
    };
    Ok(upload::settings_with(None, &basics)?)
}

impl Workspace {
    /// What has changed since the run that would change its figures, in words.
    pub async fn changed_since(&self, run: &wco_report::Report) -> Result<Option<&'static str>, Error> {
        let is_new = |at: Timestamp| at > run.created_at;
        let has_new_files = match self.service.shelf(self.company()).await?.map(|it| it.source) {
            Some(Source::Folder(_, modified)) => modified.into_iter().any(|(_, at)| is_new(at)),
            Some(Source::Upload(_)) => self.upload_changes(1).await?.into_iter().any(|it| is_new(it.at)),
            _ => false,
        };
        if has_new_files {
            return Ok(Some("The files or the settings have changed since this run."));
        }
        let has_entries = self.store().has_entries_since(self.company(), run.run).await?;
        Ok(has_entries
            .then_some("Overrides, the schedule, adjustments or scenarios have changed since this run."))
    }

    /// Whether the company has had a full analysis.
    pub async fn is_set_up(&self) -> Result<bool, Error> {
        Ok(self.store().last_analysis(self.company(), RunId(Uuid::max())).await?.is_some())
    }

    /// The uploaded company.toml, or the one that stands in for it. None if the books are not uploaded tables.
    pub async fn settings_text(&self) -> Result<Option<String>, Error> {
        Ok(self.settings_file().await?.as_ref().map(upload::settings_text).transpose()?)
    }

    /// Changes these in `text`, or else in the settings as they are. Settings that cannot be read are not kept.
    pub async fn change_settings(&self, text: Option<String>, changes: &BasicSettings) -> Result<(), Error> {
        let elsewhere = || {
            Fault::Conflict.saying(
                "These books are not uploaded tables, so their settings are changed where they come from.",
            )
        };
        self.settings_file().await?.ok_or_else(elsewhere)?;
        let given = text.map(|text| SourceFile { name: SETTINGS_FILE.to_owned(), bytes: text.into_bytes() });
        self.change_uploads(|draft| {
            draft.put(upload::settings_with(given.as_ref().or(Some(draft.settings())), changes)?);
            draft.say("Changed the books' settings.".to_owned());
            Ok(())
        })
        .await
    }

    async fn settings_file(&self) -> Result<Option<SourceFile>, Error> {
        let Some(Shelf { source: Source::Upload(listing), preferences, .. }) =
            self.service.shelf(self.company()).await?
        else {
            return Ok(None);
        };
        if listing.iter().any(|file| upload::use_of(&file.name) == Some(Use::WholeBooks)) {
            return Ok(None);
        }
        if listing.iter().any(|file| file.name == SETTINGS_FILE) {
            return self.download(SETTINGS_FILE, None).await.map(Some);
        }
        let workbooks: Vec<_> = listing.into_iter().filter(|file| file.name.contains(".xls")).collect();
        if !workbooks.is_empty()
            && let Outcome::Found(true) =
                self.read_apart(Work::FindSettings(self.company().clone(), workbooks), Vec::new()).await?
        {
            return Ok(None);
        }
        first_settings(self.company(), &preferences).map(Some)
    }

    pub(crate) async fn check_not_demo(&self) -> Result<(), Error> {
        match self.service.is_demo(self.company()).await? {
            true => Err(Fault::Conflict.saying("This is the demo company, which takes no other books. Use a company of your own, under `wco serve`.")),
            false => Ok(()),
        }
    }
}
