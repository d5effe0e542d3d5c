//! A company's uploads while a change to them is worked out. Nothing is stored until it is whole.

use std::collections::BTreeMap;

use jiff::Timestamp;
use wco_ingest::upload::{SETTINGS_FILE, Use, use_of};
use wco_ledger::{CompanyId, Date, SourceFile, Table};
use wco_orchestrator::Error;
use wco_report::{ChangeNumber, UploadedFile, UserName};
use wco_storage::{NewChange, Store};

pub struct Draft {
    company: CompanyId,
    number: ChangeNumber,
    before: Vec<UploadedFile>,
    files: BTreeMap<String, Entry>,
    summary: Vec<String>,
    /// Stands in for a company.toml that was never uploaded.
    first_settings: SourceFile,
    pub today: Date,
}

enum Entry {
    /// With its bytes, if they have been loaded.
    Stored(UploadedFile, Option<SourceFile>),
    New(SourceFile),
}

impl Entry {
    fn file(&self) -> Option<&SourceFile> {
        match self {
            Entry::Stored(_, file) => file.as_ref(),
            Entry::New(file) => Some(file),
        }
    }

    fn stored(&self) -> Option<&UploadedFile> {
        if let Entry::Stored(listed, _) = self { Some(listed) } else { None }
    }

    fn bytes(&self) -> u64 {
        match self {
            Entry::Stored(listed, _) => listed.bytes,
            Entry::New(file) => file.bytes.len() as u64,
        }
    }
}

/// Whether other files are read by it.
pub fn is_guide(name: &str) -> bool {
    matches!(use_of(name), Some(Use::Settings | Use::Layout | Use::Answers | Use::Table(Table::Rates)))
}

impl Draft {
    /// With the guides loaded.
    pub async fn open(
        store: &Store,
        company: &CompanyId,
        first_settings: SourceFile,
        today: Date,
    ) -> Result<Draft, Error> {
        // The number is read first, so that a change between the two reads takes it.
        let last = store.upload_changes(company, 1).await?.pop().map(|it| it.number);
        let before = store.uploads(company).await?;
        let mut draft = Draft {
            company: company.clone(),
            number: last.unwrap_or_default().next(),
            files: before.iter().map(|it| (it.name.clone(), Entry::Stored(it.clone(), None))).collect(),
            before,
            summary: Vec::new(),
            first_settings,
            today,
        };
        draft.load(store, is_guide).await?;
        Ok(draft)
    }

    pub async fn load(&mut self, store: &Store, is_wanted: impl Fn(&str) -> bool) -> Result<(), Error> {
        for entry in self.files.values_mut() {
            if let Entry::Stored(listed, file @ None) = entry
                && is_wanted(&listed.name)
            {
                *file = store.uploaded_files(&self.company, std::slice::from_ref(listed)).await?.pop();
            }
        }
        Ok(())
    }

    pub fn before(&self) -> &[UploadedFile] {
        &self.before
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn file(&self, name: &str) -> Option<&SourceFile> {
        self.files.get(name)?.file()
    }

    pub fn loaded(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.values().filter_map(Entry::file)
    }

    /// Those that were uploaded before this change.
    pub fn stored(&self) -> impl Iterator<Item = &UploadedFile> {
        self.files.values().filter_map(Entry::stored)
    }

    pub fn bytes(&self) -> u64 {
        self.files.values().map(Entry::bytes).sum()
    }

    pub fn settings(&self) -> &SourceFile {
        self.file(SETTINGS_FILE).unwrap_or(&self.first_settings)
    }

    /// In place of any of its name.
    pub fn put(&mut self, file: SourceFile) {
        self.files.insert(file.name.clone(), Entry::New(file));
    }

    pub fn restore(&mut self, file: UploadedFile) {
        self.files.insert(file.name.clone(), Entry::Stored(file, None));
    }

    pub fn set_aside(&mut self, name: &str) {
        self.files.remove(name);
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        let named = |file| SourceFile { name: to.to_owned(), ..file };
        let entry = match self.files.remove(from) {
            Some(Entry::Stored(listed, file)) => {
                Entry::Stored(UploadedFile { name: to.to_owned(), ..listed }, file.map(named))
            }
            Some(Entry::New(file)) => Entry::New(named(file)),
            None => return,
        };
        self.files.insert(to.to_owned(), entry);
    }

    /// Adds a sentence to the change's summary.
    pub fn say(&mut self, sentence: String) {
        self.summary.push(sentence);
    }

    pub fn change<'a>(&'a self, by: &'a UserName, at: Timestamp) -> NewChange<'a> {
        let is_kept = |file: &UploadedFile| self.files.get(&file.name).and_then(Entry::stored) == Some(file);
        NewChange {
            number: self.number,
            by,
            at,
            summary: self.summary.join(" "),
            new: self.files.values().filter(|it| it.stored().is_none()).filter_map(Entry::file).collect(),
            restored: self.stored().filter(|it| !self.before.contains(it)).cloned().collect(),
            set_aside: self.before.iter().filter(|it| !is_kept(it)).cloned().collect(),
        }
    }
}
