//! A folder of books, changed by a program: all of its files, or none that a run would read.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use wco_ledger::{Currency, Date, Id, SourceFile, Table};

use crate::company::{self, Company};
use crate::log::Log;
use crate::schema::{self, Role};
use crate::sheet::Sheet;
use crate::synced::{self, Delivery};
use crate::upload::{BasicSettings, settings_text, settings_with};
use crate::{Error, Rows, folder};

/// New files are written to the first of these folders, which then takes the second's name. From there they are
/// moved into place, by whoever next comes if the writer dies.
const STAGING: &str = ".staging";
pub(crate) const READY: &str = ".ready";
/// Where each file that is replaced is kept, until it is replaced again.
const PREVIOUS: &str = "previous";

/// The caller holds the folder's lock.
pub struct Update {
    folder: PathBuf,
    files: Vec<SourceFile>,
    company: Option<Company>,
}

impl Update {
    pub fn of(folder: &Path) -> Result<Update, Error> {
        finish(folder).map_err(Error::io("write", folder))?;
        let is_own = |name: &str| matches!(schema::role(name), Some(Role::Company | Role::Table(_)));
        let paths = folder::listing(folder)?.into_iter().filter(|it| is_own(&folder::name(it)));
        let files = paths.map(|path| folder::load_file(&path)).collect::<Result<Vec<_>, _>>()?;
        let mut update = Update { folder: folder.to_owned(), files, company: None };
        update.company =
            update.file(Role::Company).map(|it| company::read(&settings_text(it)?)).transpose()?;
        Ok(update)
    }

    fn file(&self, role: Role) -> Option<&SourceFile> {
        self.files.iter().find(|it| schema::role(&it.name) == Some(role))
    }

    /// None without a company.toml.
    pub fn currency(&self) -> Option<Currency> {
        Some(self.company.as_ref()?.settings.currency)
    }

    pub fn as_of(&self) -> Option<Date> {
        self.company.as_ref()?.as_of
    }

    /// The one that the cost of capital follows.
    pub fn series(&self) -> Option<&str> {
        Some(&self.company.as_ref()?.interest.as_ref()?.series)
    }

    pub fn has_documents(&self) -> bool {
        let has_rows = |table| {
            let sheet = self.file(Role::Table(table)).map(|file| {
                Sheet::from_file(table, file, Id::at(0), Default::default(), &mut Log::default())
            });
            !matches!(sheet, None | Some(Ok(None)))
        };
        [Table::Receivables, Table::Payables, Table::Payments].into_iter().any(has_rows)
    }

    /// Gives a sentence for each file that loses rows.
    pub fn publish(&self, tables: &[Rows], settings: Option<&BasicSettings>) -> Result<Vec<String>, Error> {
        let settings = settings.map(|changes| self.settings(changes)).transpose()?;
        self.write(tables, Vec::from_iter(settings))
    }

    /// As [`Update::publish`], with all else that a sync brings.
    pub fn deliver(&self, delivery: &Delivery, settings: &BasicSettings) -> Result<Vec<String>, Error> {
        let settings = synced::noted(self.settings(settings)?, &delivery.differences)?;
        self.write(&delivery.tables, delivery.reports.iter().cloned().chain([settings]).collect())
    }

    fn settings(&self, changes: &BasicSettings) -> Result<SourceFile, Error> {
        let own = self.file(Role::Company);
        let new = settings_with(own, changes)?;
        Ok(SourceFile { name: own.map_or(new.name.clone(), |it| it.name.clone()), ..new })
    }

    fn write(&self, tables: &[Rows], mut files: Vec<SourceFile>) -> Result<Vec<String>, Error> {
        let (style, mut notes) = (self.company.as_ref().map(|it| it.style).unwrap_or_default(), Vec::new());
        for rows in tables {
            let old = self.file(Role::Table(rows.table));
            let (file, note) = rows.merged(old, style)?;
            if let Some((note, old)) = note.zip(old) {
                let copy = keep_for_good(&self.folder, old).map_err(Error::io("write", &self.folder))?;
                notes.push(format!("{note} The file as it was is kept as {PREVIOUS}/{copy}."));
            }
            files.extend((!self.files.contains(&file)).then_some(file));
        }
        stage(&self.folder, &files)
            .and_then(|()| finish(&self.folder))
            .map_err(Error::io("write", &self.folder))?;
        Ok(notes)
    }
}

/// Under a name that no later sync writes over.
fn keep_for_good(folder: &Path, file: &SourceFile) -> std::io::Result<String> {
    let previous = folder.join(PREVIOUS);
    let name = (1..)
        .map(|number| format!("{number}-{}", file.name))
        .find(|it| !previous.join(it).exists())
        .unwrap_or_default();
    fs::create_dir_all(&previous).and_then(|()| fs::write(previous.join(&name), &file.bytes)).map(|()| name)
}

fn stage(folder: &Path, files: &[SourceFile]) -> std::io::Result<()> {
    let staging = folder.join(STAGING);
    if staging.exists() {
        fs::remove_dir_all(&staging)?;
    }
    fs::create_dir(&staging)?;
    for SourceFile { name, bytes } in files {
        let mut file = File::create(staging.join(name))?;
        file.write_all(bytes).and_then(|()| file.sync_all())?;
    }
    fs::rename(staging, folder.join(READY))
}

fn finish(folder: &Path) -> std::io::Result<()> {
    let (ready, previous) = (folder.join(READY), folder.join(PREVIOUS));
    if !ready.exists() {
        return Ok(());
    }
    for entry in fs::read_dir(&ready)?.collect::<Result<Vec<_>, _>>()? {
        let place = folder.join(entry.file_name());
        if place.exists() {
            fs::create_dir_all(&previous)
                .and_then(|()| fs::copy(&place, previous.join(entry.file_name())))?;
        }
        // An empty file stands for none.
        if entry.metadata()?.len() > 0 {
            fs::rename(entry.path(), place)?;
        } else {
            place.exists().then(|| fs::remove_file(&place)).transpose()?;
            fs::remove_file(entry.path())?;
        }
    }
    fs::remove_dir(ready)
}
