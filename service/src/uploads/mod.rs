//! Changes to a company's uploads. Each is logged with what it set aside, and can be undone.

mod contents;
mod draft;
mod history;
pub(crate) mod mappings;
mod names;
mod placing;
mod room;

use std::collections::BTreeMap;

use tokio::task::block_in_place;
use wco_ingest::upload::{self, MOST_FILES};
use wco_ledger::{SourceFile, words};
use wco_orchestrator::{Error, Fault, clock, day_of};
use wco_report::{ChangeNumber, UploadChange, UploadedFile};

use crate::Workspace;
use crate::books::first_settings;
use crate::process::Work;
pub(crate) use contents::set_answers;
pub(crate) use draft::{Draft, is_guide};

/// Each that fails means that another's change was stored.
const MOST_ATTEMPTS: usize = 200;

fn no_such_file() -> Error {
    Fault::Missing.saying("No uploaded file has that name.")
}

impl Workspace {
    /// Those in use.
    pub async fn uploads(&self) -> Result<Vec<UploadedFile>, Error> {
        Ok(self.store().uploads(self.company()).await?)
    }

    /// The newest first.
    pub async fn upload_changes(&self, most: usize) -> Result<Vec<UploadChange>, Error> {
        Ok(self.store().upload_changes(self.company(), most).await?)
    }

    /// One that is in use, or else one that this change set aside.
    pub async fn download(&self, name: &str, change: Option<ChangeNumber>) -> Result<SourceFile, Error> {
        let mut listing = match change {
            Some(number) => self.upload_change(number).await?.set_aside,
            None => self.uploads().await?,
        };
        listing.retain(|file| file.name == name.to_lowercase());
        self.store().uploaded_files(self.company(), &listing).await?.pop().ok_or_else(no_such_file)
    }

    pub fn too_large(&self) -> Error {
        let megabytes = words::number(self.service.limits.upload_bytes as f64 / 1e6, 0);
        Fault::TooLarge.saying(format!(
            "A company's files may come to {megabytes} MB, unzipped, and these are more. Leave out documents that were settled long ago."
        ))
    }

    /// Gives the files that are then in use.
    pub async fn upload(&self, file: SourceFile) -> Result<Vec<UploadedFile>, Error> {
        self.check_takes_uploads().await?;
        let has_earlier = self.uploads().await?.iter().any(|it| it.name == file.name.to_lowercase());
        match self.read_apart(Work::Upload { by: self.member.clone(), name: file.name }, file.bytes).await {
            Err(error) if has_earlier && error.fault() == Fault::TooLarge => {
                let advice =
                    "The earlier file of this name is read too, so remove it first if it is the large one.";
                return Err(Fault::TooLarge.saying(format!("{error} {advice}")));
            }
            placed => placed?,
        };
        self.start_schedule().await?;
        self.uploads().await
    }

    /// It reads the file, so it is not for the server's own process.
    pub(crate) async fn place(&self, file: SourceFile) -> Result<(), Error> {
        let most = self.service.limits.upload_bytes;
        let files = block_in_place(|| upload::unpack(file, most))?.ok_or_else(|| self.too_large())?;
        for _ in 0..MOST_ATTEMPTS {
            let mut draft = self.draft().await?;
            let mappings = mappings::all(&draft);
            let examples: Vec<_> = mappings.iter().filter_map(|it| mappings::example(&draft, it)).collect();
            let is_wanted = |name: &str| {
                examples.contains(&name) || files.iter().any(|file| names::is_related(name, &file.name))
            };
            draft.load(self.store(), is_wanted).await?;
            block_in_place(|| placing::add(&mut draft, &files))?;
            if room::is_over(&draft, most) {
                draft.load(self.store(), |_| true).await?;
                block_in_place(|| room::make(&mut draft, most));
            }
            if self.save(&draft).await? {
                return Ok(());
            }
        }
        Err(busy())
    }

    /// With its earlier copies, one of which would otherwise take its place.
    pub async fn remove_upload(&self, name: &str) -> Result<(), Error> {
        let name = &name.to_lowercase();
        self.change_uploads(|draft| {
            draft.has(name).then_some(()).ok_or_else(no_such_file)?;
            let copies = draft.names().filter(|it| names::is_earlier(it, name)).map(str::to_owned);
            for file in copies.chain([name.clone()]).collect::<Vec<_>>() {
                draft.set_aside(&file);
            }
            draft.say(format!("Removed {name}."));
            Ok(())
        })
        .await
    }

    /// As a new change, which can be undone in its turn.
    pub async fn undo_upload_change(&self, number: ChangeNumber) -> Result<(), Error> {
        let change = self.upload_change(number).await?;
        self.check_takes_uploads().await?;
        self.change_uploads(|draft| {
            if let Some(file) = change.obstacle(draft.before()) {
                return Err(Fault::Conflict
                    .saying(format!("{} has changed since. Undo the later change first.", file.name)));
            }
            change.added.iter().for_each(|file| draft.set_aside(&file.name));
            change.set_aside.iter().for_each(|file| draft.restore(file.clone()));
            let is_whole = |name| upload::use_of(name) == Some(upload::Use::WholeBooks);
            if draft.names().any(is_whole) && draft.names().count() > 1 {
                return Err(Fault::Conflict.saying(
                    "That would put other files beside one JSON document of books. Undo the later changes first.",
                ));
            }
            draft.say(format!("Undid change {number}."));
            Ok(())
        })
        .await
    }

    /// Has an uploaded file read as this table, whatever it was read as. `columns` has a heading for each field.
    pub async fn add_layout(
        &self,
        name: &str,
        table: &str,
        columns: &BTreeMap<String, String>,
    ) -> Result<(), Error> {
        let (by, columns) = (self.member.clone(), columns.clone());
        let work = Work::Layout { by, name: name.to_owned(), table: table.to_owned(), columns };
        self.read_apart(work, Vec::new()).await.map(drop)
    }

    /// As [`Workspace::place`], it is not for the server's own process.
    pub(crate) async fn map_columns(
        &self,
        name: &str,
        table: &str,
        columns: &BTreeMap<String, String>,
    ) -> Result<(), Error> {
        let file = self.download(name, None).await?;
        self.change_uploads(|draft| mappings::pick(draft, &file, table, columns)).await
    }

    /// `edit` is run again if another change is stored first.
    pub(crate) async fn change_uploads(
        &self,
        edit: impl Fn(&mut Draft) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for _ in 0..MOST_ATTEMPTS {
            let mut draft = self.draft().await?;
            block_in_place(|| edit(&mut draft))?;
            if self.save(&draft).await? {
                return Ok(());
            }
        }
        Err(busy())
    }

    async fn draft(&self) -> Result<Draft, Error> {
        let preferences = self.preferences().await?;
        let settings = first_settings(self.company(), &preferences)?;
        Draft::open(self.store(), self.company(), settings, day_of(&preferences, clock::now())).await
    }

    async fn save(&self, draft: &Draft) -> Result<bool, Error> {
        let before = draft.before();
        // Files that are over a lowered limit can still be removed.
        if draft.bytes() > self.service.limits.upload_bytes.max(before.iter().map(|it| it.bytes).sum()) {
            return Err(self.too_large());
        }
        if draft.names().count() > MOST_FILES {
            let most = words::number(MOST_FILES as f64, 0);
            return Err(
                Fault::TooLarge.saying(format!("A company may have {most} files in use. Remove some first."))
            );
        }
        Ok(self.store().change_uploads(self.company(), draft.change(&self.member.user, clock::now())).await?)
    }

    async fn upload_change(&self, number: ChangeNumber) -> Result<UploadChange, Error> {
        let change = self.store().upload_change(self.company(), number).await?;
        change.ok_or_else(|| Fault::Missing.saying("This company's uploads have had no such change."))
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
}

fn busy() -> Error {
    Fault::Throttled.saying("Many others are changing these files, so nothing was changed. Try again.")
}
