//! The variance by line, and a sheet of the items that each line adds up.

use wco_ledger::{Money, words};
use wco_report::{Bridge, Pack, Report, Review, Split, Variance};

use super::Reader;
use super::grid::{Cell, Grid, Look};
use crate::sections::variance::{period, verdict};

const HEADS: [&str; 5] = [">Forecast", ">Actual", ">Variance", ">Timing", ">Permanent"];

pub fn sheets(report: &Report, pack: &Pack, reader: Reader) -> Vec<Grid> {
    let mut grid = Grid::new("Variance", "variance", report, &[38.0, 16.0, 16.0, 16.0, 16.0, 16.0, 60.0]);
    let Some(review) = &pack.review else {
        grid.text(Look::Plain, "There is no earlier forecast to compare with.");
        return vec![grid];
    };
    let mut items = Grid::new(
        "Variance detail",
        "variance by invoice and item",
        report,
        &[18.0, 34.0, 20.0, 15.0, 15.0, 15.0, 15.0, 15.0, 60.0],
    );
    items.heads(
        &[
            &["Line", "Name", "Document"][..],
            &HEADS,
            &[if reader == Reader::Internal { " Note" } else { "" }],
        ]
        .concat(),
    );
    items.freeze(3);
    for (variance, is_latest) in [(Some(&review.variance), true), (review.rolling.as_ref(), false)] {
        variance
            .into_iter()
            .for_each(|it| lines(&mut grid, &mut items, it, is_latest.then_some(review), reader));
    }
    review.bridge.iter().for_each(|it| bridge(&mut grid, it));
    vec![grid, items]
}

/// In the columns of [`HEADS`], which start at `first`.
fn figures(split: Split, row: u32, first: char, given: impl Fn(usize, Money) -> Cell) -> [Cell; 5] {
    let at = |later: u8| format!("{}{row}", char::from(first as u8 + later));
    let (variance, timing) = (format!("{}-{}", at(1), at(0)), format!("{}-{}", at(2), at(4)));
    [
        given(0, split.forecast),
        given(1, split.actual),
        Cell::Sum(variance, split.variance()),
        Cell::Sum(timing, split.timing),
        given(4, split.permanent),
    ]
}

fn lines(grid: &mut Grid, items: &mut Grid, variance: &Variance, commented: Option<&Review>, reader: Reader) {
    grid.gap();
    [&mut *grid, &mut *items].into_iter().for_each(|it| it.text(Look::Group, &period(variance)));
    grid.heads(&[&["Line"][..], &HEADS, &[" Comments"]].concat());
    let first = grid.next();
    for line in &variance.lines {
        let from = items.next();
        for item in &line.items {
            let names = [line.line.label().into(), item.name.as_str().into(), item.document.as_str().into()];
            let note = (reader == Reader::Internal).then(|| Cell::Text(format!(" {}", item.note)));
            items.row(
                Look::Plain,
                names
                    .into_iter()
                    .chain(figures(item.split, items.next(), 'D', |_, it| Cell::Input(it)))
                    .chain(note),
            );
        }
        let sum = |at: usize, value| match items.next() - 1 {
            last if last < from => Cell::Amount(value),
            last => Cell::Sum(
                format!("SUM('Variance detail'!{0}{from}:{0}{last})", char::from(b'D' + at as u8)),
                value,
            ),
        };
        let comments = commented
            .iter()
            .flat_map(|it| &it.comments)
            .filter(|it| it.line == line.line && (it.shared || reader == Reader::Internal));
        let comments = Cell::Text(comments.map(|it| format!(" {}", it.text)).collect());
        grid.row(
            Look::Plain,
            [line.line.label().into()]
                .into_iter()
                .chain(figures(line.split, grid.next(), 'B', sum))
                .chain([comments]),
        );
    }
    let row = grid.next();
    let sum = |at: usize, value| {
        Cell::Sum(format!("SUM({0}{first}:{0}{1})", char::from(b'B' + at as u8), row - 1), value)
    };
    grid.row(
        Look::Total,
        ["Net cash flow".into()].into_iter().chain(figures(variance.total(), row, 'B', sum)),
    );
    if let Some((opening, closing)) = variance.opening_cash.zip(variance.closing_cash) {
        grid.row(Look::Plain, ["Opening cash".into(), Cell::Blank, Cell::Amount(opening)]);
        grid.row(Look::Plain, ["Closing cash".into(), Cell::Blank, Cell::Amount(closing)]);
        let check = Cell::Check(
            format!("C{}+C{row}-C{}", row + 1, row + 2),
            opening + variance.total().actual - closing,
        );
        grid.row(Look::Plain, ["Opening + actual is closing".into(), Cell::Blank, check]);
    }
    grid.text(Look::Plain, &verdict(variance));
    variance.notes.iter().for_each(|note| grid.text(Look::Note, note));
}

fn bridge(grid: &mut Grid, bridge: &Bridge) {
    grid.gap();
    grid.text(Look::Group, &format!("Closing cash on {}", words::date(bridge.shared_until)));
    let first = grid.row(Look::Plain, ["By the last forecast".into(), Cell::Amount(bridge.old_closing)]);
    for step in &bridge.steps {
        grid.row(Look::Plain, [step.label.as_str().into(), Cell::Amount(step.amount)]);
    }
    let row = grid.row(
        Look::Total,
        [
            "By this forecast".into(),
            Cell::Sum(format!("SUM(B{first}:B{})", grid.next() - 1), bridge.new_closing),
        ],
    );
    grid.row(Look::Plain, ["Net flow in the days added".into(), Cell::Amount(bridge.added_days)]);
    grid.row(
        Look::Total,
        [
            "Closing cash on the last day".into(),
            Cell::Sum(format!("B{row}+B{}", row + 1), bridge.final_closing),
        ],
    );
}
