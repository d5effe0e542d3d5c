//! A worksheet, written a row at a time. Only a [`Cell::Sum`] or a [`Cell::Check`] is ever a formula.

use rust_xlsxwriter::{
    Color, ExcelDateTime, Format, FormatAlign, FormatBorder, Formula, Worksheet, XlsxError,
};
use wco_ledger::{Date, Money};
use wco_report::Report;

/// Excel allows 32,767, and nobody reads this many.
const MOST_CHARS: usize = 2_000;
const LINE_CHARS: usize = 140;

#[derive(Clone)]
pub enum Cell {
    Blank,
    Text(String),
    /// A heading over figures.
    Head(String),
    Day(Date),
    Amount(Money),
    /// In blue, as what a reader may change.
    Input(Money),
    Rate(f64),
    Number(f64),
    /// A formula, and its value as the report has it.
    Sum(String, Money),
    /// A formula that is zero if all is well, and that value.
    Check(String, Money),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.to_owned())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    Title,
    Note,
    Heads,
    Group,
    Total,
}

pub struct Grid {
    sheet: Worksheet,
    rows: u32,
    /// How many the forecast has.
    pub weeks: usize,
    amounts: String,
    fault: Option<XlsxError>,
}

impl Grid {
    /// With its title and byline in the first two rows, and set up to print one page wide.
    pub fn new(name: &str, title: &str, report: &Report, widths: &[f64]) -> Grid {
        let decimals = "0".repeat(report.currency.decimals() as usize);
        let figure = format!("#,##0.{decimals}").trim_end_matches('.').to_owned();
        let mut grid = Grid {
            sheet: Worksheet::new(),
            rows: 0,
            weeks: report.forecast.weeks.len(),
            amounts: format!("{figure}_);({figure});–_)"),
            fault: None,
        };
        let setup = grid.sheet.set_name(name).and_then(|sheet| {
            sheet
                .set_landscape()
                .set_print_fit_to_pages(1, 0)
                .set_screen_gridlines(false)
                .set_margins(0.4, 0.4, 0.5, 0.6, 0.3, 0.3);
            sheet.set_footer("&L&A&RPage &P of &N");
            (0..).zip(widths).try_for_each(|(column, &width)| sheet.set_column_width(column, width).map(drop))
        });
        grid.fault = setup.err();
        grid.text(Look::Title, &format!("{}: {title}", report.company));
        grid.text(Look::Note, &super::byline(report));
        grid
    }

    /// Whole units are shown, and the cents are kept.
    pub fn in_whole_units(self) -> Grid {
        Grid { amounts: "#,##0_);(#,##0);–_)".to_owned(), ..self }
    }

    /// The number, from 1, that the next row will have.
    pub fn next(&self) -> u32 {
        self.rows + 1
    }

    pub fn text(&mut self, look: Look, text: &str) {
        self.row(look, [text.into()]);
    }

    /// Over as many rows as it needs.
    pub fn paragraph(&mut self, text: &str) {
        let lines = textwrap::wrap(text, textwrap::Options::new(LINE_CHARS).subsequent_indent("    "));
        lines.iter().for_each(|line| self.text(Look::Plain, line));
    }

    pub fn gap(&mut self) {
        self.rows += 1;
    }

    /// A heading that starts with `>` is over figures.
    pub fn heads(&mut self, heads: &[&str]) {
        self.row(
            Look::Heads,
            heads.iter().map(|it| it.strip_prefix('>').map_or((*it).into(), |it| Cell::Head(it.to_owned()))),
        );
    }

    /// Gives its number.
    pub fn row(&mut self, look: Look, cells: impl IntoIterator<Item = Cell>) -> u32 {
        for (column, cell) in (0..).zip(cells) {
            if let Err(fault) = self.write(column, cell, look) {
                self.fault.get_or_insert(fault);
            }
        }
        self.rows += 1;
        self.rows
    }

    fn write(&mut self, column: u16, cell: Cell, look: Look) -> Result<(), XlsxError> {
        let (format, row, sheet) = (format(look), self.rows, &mut self.sheet);
        let amount = || format.clone().set_num_format(&self.amounts);
        let right = || format.clone().set_align(FormatAlign::Right);
        match cell {
            Cell::Blank => sheet.write_blank(row, column, &format),
            Cell::Text(text) => sheet.write_string_with_format(
                row,
                column,
                text.chars().take(MOST_CHARS).collect::<String>(),
                &format,
            ),
            Cell::Head(text) => sheet.write_string_with_format(row, column, text, &right()),
            Cell::Day(day) => {
                let day = ExcelDateTime::parse_from_str(&day.to_string())?;
                sheet.write_datetime_with_format(row, column, day, &right().set_num_format("d mmm yy_)"))
            }
            Cell::Amount(money) => sheet.write_number_with_format(row, column, money.to_f64(), &amount()),
            Cell::Input(money) => sheet.write_number_with_format(
                row,
                column,
                money.to_f64(),
                &amount().set_font_color(Color::Blue),
            ),
            Cell::Rate(rate) => sheet.write_number_with_format(
                row,
                column,
                rate,
                &right().set_num_format("0.00%_)").set_font_color(Color::Blue),
            ),
            Cell::Number(number) => {
                sheet.write_number_with_format(row, column, number, &right().set_num_format("0.00_)"))
            }
            Cell::Sum(formula, value) => sheet.write_formula_with_format(
                row,
                column,
                Formula::new(formula).set_result(value.to_string()),
                &amount(),
            ),
            Cell::Check(formula, value) => {
                let check = Formula::new(format!("IF(ABS({formula})<0.005,\"Adds up\",\"Differs\")"));
                sheet.write_formula_with_format(
                    row,
                    column,
                    check.set_result(if value.is_zero() { "Adds up" } else { "Differs" }),
                    &right(),
                )
            }
        }
        .map(drop)
    }

    /// The rows so far, and this many columns, stay in view and are printed on every page.
    pub fn freeze(&mut self, columns: u16) {
        let frozen = self
            .sheet
            .set_freeze_panes(self.rows, columns)
            .and_then(|it| it.set_repeat_rows(0, self.rows - 1));
        self.fault = self.fault.take().or(frozen.err());
    }

    pub fn finish(self) -> Result<Worksheet, XlsxError> {
        self.fault.map_or(Ok(self.sheet), Err)
    }
}

fn format(look: Look) -> Format {
    let plain = Format::new();
    match look {
        Look::Plain => plain,
        Look::Title => plain.set_bold().set_font_size(14),
        Look::Note => plain.set_font_color(Color::RGB(0x55_60_6B)),
        Look::Heads => {
            plain.set_bold().set_font_color(Color::White).set_background_color(Color::RGB(0x1F_3A_5F))
        }
        Look::Group => plain.set_bold().set_font_color(Color::RGB(0x1F_3A_5F)),
        Look::Total => plain.set_bold().set_border_top(FormatBorder::Thin),
    }
}

/// 0 is A.
pub fn letter(column: usize) -> String {
    rust_xlsxwriter::column_number_to_name(column as u16)
}
