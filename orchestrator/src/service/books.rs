//! Where a company's books come from: a watched folder, else its uploads, or its latest run if books were posted since.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::task::block_in_place;
use uuid::Uuid;
use wco_ingest::upload::{self, BasicSettings, MOST_FILES, SETTINGS_FILE, Use};
use wco_ledger::{CompanyId, Date, SourceFile, Table, words};
use wco_report::{BooksOrigin, Preferences, RunId, RunSummary, UploadedFile};
use wco_storage::Store;

use super::schedule::day_of;
use super::{Service, Workspace};
use crate::{BooksSource, Error, Fault, HeldBooks, RunRequest, clock};

#[derive(Clone, Debug)]
pub(super) enum Source {
    Folder(PathBuf, Vec<(String, Timestamp)>),
    Upload(Vec<UploadedFile>),
    LatestRun(RunSummary),
    Given(SourceFile),
}

/// All that is needed to fetch a company's books.
#[derive(Clone, Debug)]
pub(super) struct Shelf {
    pub company: CompanyId,
    pub preferences: Preferences,
    pub source: Source,
}

impl Service {
    pub(super) async fn is_demo(&self, company: &CompanyId) -> Result<bool, Error> {
        Ok(self.store.runs(company, 1).await?.pop().is_some_and(|run| run.demo))
    }

    pub(super) async fn shelf(&self, company: &CompanyId) -> Result<Option<Shelf>, Error> {
        let (preferences, uploads) =
            (self.store.preferences(company).await?, self.store.uploads(company).await?);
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
            None => self.store.runs(company, 1).await?.pop().map(Source::LatestRun),
        };
        Ok(source.map(|source| Shelf { company: company.clone(), preferences, source }))
    }
}

pub(super) fn no_books() -> Error {
    Fault::Conflict.saying("This company has no books yet. Upload them first.")
}

impl Shelf {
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
                let mut files = store.uploaded_files(&self.company, None).await?;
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
            fresh_from: day(None) - i32::from(self.preferences.stale_after_days),
            run: run.unwrap_or_else(|| RunId(Uuid::now_v7())),
            forecast_only,
        };
        Ok(RunRequest { as_of, skip_bad_rows, ..RunRequest::of(BooksSource::Held(Arc::new(held))) })
    }
}

fn first_settings(company: &CompanyId, preferences: &Preferences) -> Result<SourceFile, Error> {
    let basics = BasicSettings {
        name: Some(company.to_string()),
        currency: Some(preferences.currency),
        ..BasicSettings::default()
    };
    Ok(upload::settings_with(None, &basics)?)
}

impl Workspace {
    pub async fn uploads(&self) -> Result<Vec<UploadedFile>, Error> {
        Ok(self.store().uploads(self.company()).await?)
    }

    pub fn too_large(&self) -> Error {
        let megabytes = words::number(self.service.limits.upload_bytes as f64 / 1e6, 0);
        Fault::TooLarge.saying(format!(
            "A company's files may come to {megabytes} MB, unzipped, and these are more. Leave out documents that were settled long ago."
        ))
    }

    /// A file replaces any of its name. One JSON document is whole books, so it and other files replace each other.
    pub async fn upload(&self, file: SourceFile) -> Result<Vec<UploadedFile>, Error> {
        self.check_takes_uploads().await?;
        let most = self.service.limits.upload_bytes;
        let added = block_in_place(|| upload::unpack(file, most))?.ok_or_else(|| self.too_large())?;
        let is_whole = |name: &str| upload::use_of(name) == Some(Use::WholeBooks);
        let has_whole = added.iter().any(|file| is_whole(&file.name));
        if added.is_empty() || (has_whole && added.len() > 1) {
            return Err(Fault::Invalid.saying("A zip must hold the tables, or else one JSON document alone."));
        }
        let has_table = added.iter().any(|file| upload::use_of(&file.name).is_some());
        let before = self.uploads().await?;
        if !has_table && before.iter().any(|file| is_whole(&file.name)) {
            return Err(Fault::Conflict
                .saying("The books are one JSON document, which takes no other file. Remove it first."));
        }
        let is_replaced = |old: &UploadedFile| {
            has_whole || is_whole(&old.name) || added.iter().any(|new| new.name == old.name)
        };
        let (removed, kept): (Vec<_>, Vec<_>) = before.into_iter().partition(is_replaced);
        if kept
            .iter()
            .map(|file| file.bytes)
            .chain(added.iter().map(|file| file.bytes.len() as u64))
            .sum::<u64>()
            > most
        {
            return Err(self.too_large());
        }
        if kept.len() + added.len() > MOST_FILES {
            return Err(
                Fault::TooLarge.saying(format!("A company may have {MOST_FILES} files. Remove some first."))
            );
        }
        self.change_uploads(&added, &removed.into_iter().map(|file| file.name).collect::<Vec<_>>()).await?;
        self.start_schedule().await?;
        self.uploads().await
    }

    pub async fn remove_upload(&self, name: &str) -> Result<(), Error> {
        if !self.uploads().await?.iter().any(|file| file.name == name) {
            return Err(Fault::Missing.saying("No uploaded file has that name."));
        }
        self.change_uploads(&[], &[name.to_owned()]).await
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
        let current = self.settings_file().await?.ok_or_else(elsewhere)?;
        let file = text
            .map_or(current, |text| SourceFile { name: SETTINGS_FILE.to_owned(), bytes: text.into_bytes() });
        self.change_uploads(&[upload::settings_with(Some(&file), changes)?], &[]).await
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
        let uploaded = self.store().uploaded_files(self.company(), Some(SETTINGS_FILE)).await?.pop();
        let has_workbook = listing.iter().any(|file| file.name.contains(".xls"));
        if uploaded.is_none()
            && has_workbook
            && upload::has_settings(&self.store().uploaded_files(self.company(), None).await?)
        {
            return Ok(None);
        }
        uploaded.map_or_else(|| first_settings(self.company(), &preferences), Ok).map(Some)
    }

    pub(super) async fn change_uploads(&self, added: &[SourceFile], removed: &[String]) -> Result<(), Error> {
        Ok(self
            .store()
            .change_uploads(self.company(), added, removed, &self.member.user, clock::now())
            .await?)
    }

    async fn check_takes_uploads(&self) -> Result<(), Error> {
        self.check_not_demo().await?;
        match self.preferences().await?.folder {
            Some(_) => Err(Fault::Conflict.saying(
                "This company's books come from a watched folder. Clear that setting to upload them instead.",
            )),
            None => Ok(()),
        }
    }

    pub(super) async fn check_not_demo(&self) -> Result<(), Error> {
        match self.service.is_demo(self.company()).await? {
            true => Err(Fault::Conflict.saying("This is the demo company, which takes no other books. Use a company of your own, under `wco serve`.")),
            false => Ok(()),
        }
    }
}
