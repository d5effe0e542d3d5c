//! A letter as plain text, and as a draft for the user's own mail program.

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;
use wco_report::{Letter, LetterPart, LetterTable};

pub fn plain_text(letter: &Letter) -> String {
    let part = |part: &LetterPart| match part {
        LetterPart::Paragraph(lines) => lines.join("\n"),
        LetterPart::Table(table) => rows(table).join("\n"),
    };
    letter.body.iter().map(part).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Mail is read in fonts of any width, so each value is named and none is aligned.
fn rows(table: &LetterTable) -> Vec<String> {
    let row = |row: &Vec<String>| {
        let cells = table.heads.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
        let cells =
            cells.map(|(head, cell)| if head.is_empty() { cell.clone() } else { format!("{head}: {cell}") });
        format!("- {}", cells.collect::<Vec<_>>().join("; ").replace(char::is_control, " "))
    };
    table
        .rows
        .iter()
        .map(row)
        .chain(table.totals.iter().map(|(label, amount)| format!("{label}: {amount}")))
        .collect()
}

/// An `.eml` file with no sender or recipient, since the books hold no addresses. `X-Unsent` opens it for editing.
pub fn draft(letter: &Letter) -> std::io::Result<Vec<u8>> {
    MessageBuilder::new()
        .header("X-Unsent", Raw::new("1"))
        .subject(letter.subject.as_str())
        .text_body(plain_text(letter))
        .write_to_vec()
}
