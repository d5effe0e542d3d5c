//! A profit and loss account with a column for each month.

use rust_decimal::Decimal;
use wco_report::RowTally;

use super::grid::Line;
use super::header::{Header, months};
use super::record::{Record, Value};
use super::values::Values;
use super::words::{folded, total_of};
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
    let mut records = Vec::new();
    for (place, month) in months(header.line()) {
        let Some((sold, cost)) = amount(&revenue, place).zip(amount(&cogs, place)) else { continue };
        let mut record = Record::at(revenue.as_ref().map_or(header.line().number, |it| it.total.number));
        record.set(Field::Month, Value::Date(month.first_day()));
        record.set_number(Field::Revenue, sold);
        record.set_number(Field::Cogs, cost);
        records.push(record);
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
    let difference = stated.filter(|it| !it.is_zero()).map(|total| {
        (total - records.iter().filter_map(|it| it.number(Field::Revenue)).sum::<Decimal>()).round_dp(4)
    });
    (records, tally, difference)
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
        let start = body[..end].iter().rposition(|line| Some(folded(label(line))) == subject).unwrap_or(end);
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
