//! Names for files that came under the same name. Square brackets mark them, since browsers use round ones.

use super::draft::Draft;

const EARLIER: &str = "earlier ";

/// Such as `export [2].csv`.
pub fn beside(draft: &Draft, name: &str) -> String {
    unused(draft, name, "", 2)
}

/// Such as `export [earlier 1].csv`.
pub fn earlier(draft: &Draft, name: &str) -> String {
    let last = draft.names().filter_map(|other| number(other, name, EARLIER)).max();
    unused(draft, name, EARLIER, last.unwrap_or(0).saturating_add(1))
}

/// Whether `other` is `name`, or was put beside it.
pub fn is_namesake(other: &str, name: &str) -> bool {
    other == name || number(other, name, "").is_some()
}

pub fn is_earlier(other: &str, name: &str) -> bool {
    number(other, name, EARLIER).is_some()
}

/// Whether `other` is any of these, or an earlier copy of one.
pub fn is_related(other: &str, name: &str) -> bool {
    other == name || other.strip_prefix(parts(name).0).is_some_and(|rest| rest.starts_with(" ["))
}

fn unused(draft: &Draft, name: &str, mark: &str, first: u16) -> String {
    let (stem, extension) = parts(name);
    let mut names = (u32::from(first)..).map(|number| format!("{stem} [{mark}{number}]{extension}"));
    names.find(|it| !draft.has(it)).unwrap_or_default()
}

fn number(other: &str, name: &str, mark: &str) -> Option<u16> {
    let (stem, extension) = parts(name);
    let marked = other.strip_prefix(stem)?.strip_suffix(extension)?;
    marked.strip_prefix(" [")?.strip_suffix(']')?.strip_prefix(mark)?.parse().ok()
}

fn parts(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}
