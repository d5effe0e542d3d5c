//! Settings from company.toml, or from a workbook's sheet of keys and values.

use toml::Value;
use wco_ledger::SourceFile;

use super::{Company, read};
use crate::Error;
use crate::export::grid::Grid;
use crate::export::workbook;
use crate::text::{decode, is_same_word};

pub fn is_sheet(name: &str) -> bool {
    ["company", "settings"].iter().any(|known| is_same_word(known, name))
}

pub fn of_files<'a>(
    own: Option<&SourceFile>,
    others: impl Iterator<Item = &'a SourceFile>,
) -> Result<Company, Error> {
    if let Some(file) = own {
        return read(&decode(file).map_err(Error::unusable)?);
    }
    let missing = "the books have no company.toml, nor a sheet named `company`; `wco init FOLDER` writes one and overwrites nothing";
    let grid = sheet(others).ok_or_else(|| Error::unusable(missing))?;
    read(&as_toml(&grid))
        .map_err(|error| Error::unusable(error.to_string().replace(crate::schema::COMPANY, &grid.name())))
}

pub fn has_sheet<'a>(files: impl Iterator<Item = &'a SourceFile>) -> bool {
    sheet(files).is_some()
}

fn sheet<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Option<Grid> {
    files
        .filter_map(|file| workbook::sheets(file)?.ok())
        .flatten()
        .find(|grid| grid.sheet.as_deref().is_some_and(is_sheet))
}

/// Each setting stays on its row's line. A key such as `facility.limit` reaches into a section.
fn as_toml(grid: &Grid) -> String {
    let (mut text, mut lines) = (String::new(), 1);
    for line in &grid.lines {
        let mut cells = line.filled();
        let Some(((_, key), (place, value))) =
            cells.next().zip(cells.next()).filter(|(_, (_, value))| !is_same_word(value, "value"))
        else {
            continue;
        };
        let key = key
            .trim_end_matches(':')
            .to_lowercase()
            .replace(|it: char| !it.is_alphanumeric() && it != '.', "_");
        let is_bare = (line.typed.contains(&place) && !["name", "id"].contains(&key.as_str()))
            || ["true", "false"].contains(&value);
        let gap = line.number.saturating_sub(lines).clamp(1, 1000) - u32::from(line.number == 1);
        text += &format!(
            "{}{key} = {}",
            "\n".repeat(gap as usize),
            if is_bare { value.to_owned() } else { Value::from(value.replace('\n', " ")).to_string() }
        );
        lines = line.number;
    }
    text
}
