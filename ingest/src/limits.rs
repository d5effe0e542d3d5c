//! The most that is read, each well above real use.

use crate::Error;

/// For all of the books' files together, and for one workbook unzipped.
pub const MEGABYTES: u64 = 500;
pub const BYTES: u64 = MEGABYTES * 1_000_000;
/// Of one export or statement. Tables in wco's own layout are bound only by size.
pub const ROWS: usize = 2_000_000;
pub const COLUMNS: usize = 1_000;
/// Of one workbook. A blank cell to the left of a filled one counts, since it takes room too.
pub const CELLS: usize = 30_000_000;
/// A workbook may have this many such blanks, and more for each cell that is filled.
pub const BLANK_CELLS: usize = 2_000_000;
pub const BLANKS_PER_CELL: usize = 20;
pub const SHEETS: usize = 1_000;
/// Of text with no break in it, in a zip or an XML file. Readers hold such a stretch whole, and copy it.
pub const UNBROKEN_BYTES: usize = 1_000_000;
pub const XML_DEPTH: usize = 64;
pub const XML_ELEMENTS: usize = 10_000_000;

pub fn check_size(sizes: impl Iterator<Item = u64>) -> Result<(), Error> {
    if sizes.fold(0, u64::saturating_add) > BYTES {
        let advice = "leave out documents that were settled long ago";
        return Err(Error::unusable(format!("the books are over the limit of {MEGABYTES} MB; {advice}")));
    }
    Ok(())
}

pub fn passed(file: &str, most: usize, of: &str) -> String {
    format!(
        "{file} is over the limit of {} {of}; export less at a time",
        wco_ledger::words::number(most as f64, 0)
    )
}

pub fn unbroken(file: &str) -> String {
    format!("{file} holds a name or value of over {} MB; shorten or remove it", UNBROKEN_BYTES / 1_000_000)
}
