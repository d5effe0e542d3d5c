//! A profit and loss account with a column for each month.

use rust_decimal::Decimal;
use wco_report::RowTally;

use super::grid::Line;
use super::header::{Header, months};
use super::record::{Record, Value};
use super::values::Values;
use super::words::{folded, holds, total_of};
use crate::BadRow;
use crate::field::Field;
use crate::log::Log;
use crate::sheet::Unread;

/// A record for each month, and the file's own total of revenue less theirs.
pub fn months_of<'a>(
    header: &Header<'a>,
    values: &Values,
    log: &mut Log,
) -> (Vec<Record<'a>>, RowTally, Option<Decimal>) {
    let (rows, body) = (&header.layout.rows, header.body());
    let [revenue, cogs] = [&rows.revenue, &rows.cogs].map(|labels| Section::of(body, labels));
    let details = [&revenue, &cogs]
        .into_iter()
        .flatten()
        .map(|it| 1 + it.accounts.len())
        .sum::<usize>()
        .min(body.len());
    let mut tally = RowTally { details, structure: header.grid.lines.len() - details, ..RowTally::default() };
    let mut amount = |section: &Option<Section<'_>>, place: usize| {
        let read = section.as_ref().map_or(Ok(Decimal::ZERO), |it| it.amount(place, values));
        let refuse = |(line, Unread::Bad(why) | Unread::Unsettled(why)): (&Line, _)| {
            let (column, value) = (header.line().cell(place).to_owned(), line.cell(place).to_owned());
            log.reject(BadRow {
                file: header.grid.name(),
                line: line.number,
                column,
                value,
                problem: why.to_owned(),
            });
            tally.rejected += 1;
        };
        read.map_err(refuse).ok()
    };
    let is_plan = is_plan(header);
    let mut records = Vec::new();
    for (place, month) in header.months() {
        let Some((sold, cost)) = amount(&revenue, place).zip(amount(&cogs, place)) else { continue };
        let mut record = Record::at(revenue.as_ref().map_or(header.line().number, |it| it.total.number));
        record.set(Field::Month, Value::Date(month.first_day()));
        record.set_number(Field::Revenue, sold);
        record.set_number(Field::Cogs, cost);
        if is_plan {
            record.set(Field::Kind, Value::Text("plan"));
        }
        records.push(record);
    }
    // A report of the whole year has empty columns for the months to come.
    let is_empty = |it: &Record<'_>| {
        [Field::Revenue, Field::Cogs].iter().all(|field| it.number(*field) == Some(Decimal::ZERO))
    };
    if let Some(last) = records.iter().filter(|it| !is_empty(it)).map(|it| it.date(Field::Month)).max() {
        records.retain(|it| it.date(Field::Month) <= last);
    }
    // Some reports show costs as negative.
    if records.iter().all(|it| it.number(Field::Cogs) <= Some(Decimal::ZERO)) {
        records
            .iter_mut()
            .for_each(|it| it.set_number(Field::Cogs, it.number(Field::Cogs).unwrap_or_default().abs()));
    }
    let stated = header
        .line()
        .filled()
        .find(|(place, cell)| *place > 0 && total_of(cell) == Some(""))
        .and_then(|(place, _)| amount(&revenue, place));
    let part_months: Decimal = part_months(header.line()).filter_map(|place| amount(&revenue, place)).sum();
    let difference = stated.filter(|it| !it.is_zero()).map(|total| {
        let difference = total - records.iter().filter_map(|it| it.number(Field::Revenue)).sum::<Decimal>();
        [difference, difference - part_months]
            .map(|it| it.round_dp(4))
            .into_iter()
            .min_by_key(Decimal::abs)
            .unwrap_or_default()
    });
    (records, tally, difference)
}

/// Whether it is titled or named as a budget, and not as a comparison with one.
pub fn is_plan(header: &Header<'_>) -> bool {
    let name = header.grid.name();
    // A company's own name may hold such a word, so a title must say nothing else.
    let titles = header.titles().filter(|title| crate::source::subject(title).len() == 1);
    let says = |words: [&'static str; 2]| move |text: &str| words.iter().any(|word| holds(text, word));
    let is_named = crate::source::subject(name.split('.').next().unwrap_or_default()).len() == 1;
    titles
        .chain(is_named.then_some(name.as_str()))
        .chain(header.grid.sheet.as_deref())
        .any(says(["budget", "forecast"]))
        && !header.titles().chain([name.as_str()]).any(says(["actual", "actuals"]))
}

/// Columns such as `Apr 1 - Apr 10 2026`, which the total counts though no month does.
fn part_months(header: &Line) -> impl Iterator<Item = usize> {
    let whole = months(header);
    let is_part = move |(place, cell): &(usize, &str)| {
        *place > 0
            && cell.contains(['-', '–', '/'])
            && cell.contains(|it: char| it.is_ascii_digit())
            && whole.iter().all(|(own, _)| own != place)
    };
    header.filled().filter(is_part).map(|(place, _)| place)
}

struct Section<'a> {
    total: &'a Line,
    /// The lines between its heading and its total, without their own subtotals.
    accounts: Vec<&'a Line>,
}

impl<'a> Section<'a> {
    fn of(body: &'a [Line], labels: &[String]) -> Option<Section<'a>> {
        let label = |line: &'a Line| line.filled().next().map_or("", |(_, cell)| cell);
        let end = labels
            .iter()
            .find_map(|wanted| body.iter().position(|line| folded(label(line)) == folded(wanted)))?;
        let subject = total_of(label(&body[end])).map(folded);
        let start = body[..end]
            .iter()
            .rposition(|line| Some(super::subtotals::key(label(line))) == subject)
            .unwrap_or(end);
        Some(Section {
            total: &body[end],
            accounts: body[start..end].iter().filter(|line| total_of(label(line)).is_none()).collect(),
        })
    }

    /// A total that is blank or zero may be a formula that was never worked out.
    fn amount(&self, place: usize, values: &Values) -> Result<Decimal, (&'a Line, Unread)> {
        let read = |line: &'a Line| {
            values.number(line, place).map(|it| it.unwrap_or_default().value).map_err(|why| (line, why))
        };
        match read(self.total)? {
            total if total.is_zero() => self.accounts.iter().map(|line| read(line)).sum(),
            total => Ok(total),
        }
    }
}
