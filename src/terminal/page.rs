//! Styled, wrapped text. Everything passes through here, so a ledger's text cannot steer the terminal.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, presets};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};
use wco_presentation::Plain;

const WIDTH: u16 = 100;
const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const HEADING: Style = AnsiColor::Cyan.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(Default)]
pub struct Page {
    text: String,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Quiet,
    Good,
    Caution,
    Bad,
}

impl Page {
    pub fn of(paragraph: &str) -> Page {
        let mut page = Page::default();
        page.paragraph(paragraph);
        page
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn title(&mut self, text: &str) {
        self.wrap(BOLD, "", text);
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.wrap(HEADING, "", text);
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.wrap(PLAIN, "", text);
    }

    pub fn aside(&mut self, text: &str) {
        self.wrap(DIM, "  ", text);
    }

    pub fn plain(&mut self, parts: Vec<Plain>) {
        let mut follows_heading = false;
        for part in parts {
            match &part {
                Plain::Heading(text) => self.heading(text),
                Plain::Text(text) => {
                    if !follows_heading {
                        self.gap();
                    }
                    self.item(Tone::Plain, "  ", text);
                }
                Plain::Note(text) => self.aside(text),
                Plain::Alarm(text) => self.item(Tone::Bad, "  ", text),
                Plain::Item(lead, text) => self.item(Tone::Plain, &format!("  {lead}"), text),
                Plain::Table { columns, rows } => self.table(columns, rows.iter().cloned()),
            }
            follows_heading = matches!(part, Plain::Heading(_));
        }
    }

    /// Later lines are indented as far as `lead` reaches.
    pub fn item(&mut self, tone: Tone, lead: &str, text: &str) {
        let style = match tone {
            Tone::Plain => PLAIN,
            Tone::Quiet => DIM,
            Tone::Good => GOOD,
            Tone::Caution => CAUTION,
            Tone::Bad => BAD,
        };
        self.wrap(style, lead, text);
    }

    /// With its own line breaks, and no others, so that a path or a command can be copied.
    pub fn verbatim(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(PLAIN, &printable(line)));
    }

    pub fn error(&mut self, message: &str) {
        self.text.push_str(&format!("{BAD}error:{BAD:#} "));
        self.verbatim(message);
    }

    /// A column whose name starts with `>` is set right, and one with `~` wraps to fit the page.
    pub fn table(&mut self, columns: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(WIDTH);
        table.set_header(columns.iter().map(|name| name.as_ref().trim_start_matches(['>', '~'])));
        table
            .add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
        for (column, name) in table.column_iter_mut().zip(columns) {
            column.set_padding((2, 0));
            if name.as_ref().starts_with('>') {
                column.set_cell_alignment(CellAlignment::Right);
            }
            if !name.as_ref().starts_with('~') {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        for (at, line) in table.lines().enumerate() {
            self.line(if at == 0 { DIM } else { PLAIN }, line.trim_end());
        }
    }

    fn wrap(&mut self, style: Style, lead: &str, text: &str) {
        let indent = " ".repeat(lead.chars().count());
        let options = Options::new(WIDTH.into())
            .initial_indent(lead)
            .subsequent_indent(&indent)
            .break_words(false)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        let options =
            options.word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(&printable(text), options).iter().for_each(|line| self.line(style, line));
    }

    fn line(&mut self, style: Style, line: &str) {
        self.text.push_str(&format!("{style}{line}{style:#}\n"));
    }
}

/// Control characters, and the marks that reverse the direction of text, become spaces.
fn printable(text: &str) -> String {
    text.replace(
        |it: char| it.is_control() || matches!(it, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}
