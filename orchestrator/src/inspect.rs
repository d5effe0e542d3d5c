//! What one file is, with nothing stored.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use wco_ingest::starter;
use wco_report::Inspection;

use crate::models::Models;
use crate::{Environment, Error, Fault, ModelChoice};

/// One for each sheet, those that are recognised first, and any fault that would stop a run.
pub fn inspect(path: &Path) -> Result<(Vec<Inspection>, Option<Error>), Error> {
    let (file, beside) = wco_ingest::load_one(path)?;
    let (inspections, fault) = wco_ingest::inspect(&file, &beside)?;
    Ok((inspections, fault.map(Error::from)))
}

/// Beside the file, if that has headings that no layout fits. One that is there already is kept.
pub fn write_starter_layout(file: &Path, found: &Inspection) -> Result<Option<PathBuf>, Error> {
    if found.headers.len() < 2 {
        return Ok(None);
    }
    let path = file.with_file_name(starter::name_for(&found.file));
    match File::create_new(&path).and_then(|mut it| it.write_all(starter::guessed(&found.headers).as_bytes()))
    {
        Ok(()) => Ok(Some(path)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(source) => Err(Error::Write { path, source }),
    }
}

/// A model's reading of a file's headings, for a person to confirm.
#[derive(Clone, Debug, serde::Serialize)]
pub struct SuggestedColumns {
    /// Each heading with its field.
    pub columns: Vec<(String, String)>,
}

/// None unless a model is chosen and the settings beside the file share names. Only its headings are sent.
pub async fn suggest_columns(
    environment: &Environment,
    choice: &ModelChoice,
    file: &Path,
    found: &Inspection,
) -> Result<Option<SuggestedColumns>, Error> {
    let settings = wco_ingest::model_settings(&wco_ingest::load_one(file)?.1);
    let models = Models::chosen(choice, &settings, environment)
        .filter(|_| settings.share_names && found.headers.len() > 1);
    let Some(session) = models.map(|it| it.session_of(1)).transpose()? else { return Ok(None) };
    let mut fields: Vec<_> =
        starter::pickable().into_iter().flat_map(|it| it.fields).map(|(field, _)| field).collect();
    fields.sort_unstable();
    fields.dedup();
    let columns = wco_evaluator::second_look::columns(&session, &found.headers, &fields).await;
    Ok(Some(SuggestedColumns { columns: columns.map_err(|why| Fault::Upstream.saying(why))? }))
}
