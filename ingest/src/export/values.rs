//! A grid's dates and numbers. Their order and mark are settled once, for all of it.

use rust_decimal::Decimal;
use wco_ledger::{Date, Month};

use super::grid::Line;
use super::header::Header;
use super::layout::Target;
use crate::field::{Field, Holds};
use crate::log::Log;
use crate::sheet::dates::{self, Spelled};
use crate::sheet::{ASSUMED_MARK, DateOrder, DecimalMark, Figure, Style, Unread, Votes, cell, winner};
use crate::text::quoted;

const DATE_LEADS: [&str; 7] =
    ["as of", "as at", "as on", "date at filter", "report date", "key date", "stichtag"];
const AGES_SAMPLED: usize = 200;

pub struct Values {
    style: Style,
    /// To a bank, CR is money in.
    credit_is_positive: bool,
    pub as_of: Option<Date>,
}

impl Values {
    /// The layout's word comes first, then the file's own evidence, then the company's settings.
    pub fn settle(header: &Header<'_>, settings: Style, log: &mut Log) -> Values {
        let (mut dates, mut numbers) = (Vec::new(), header.buckets.clone());
        for &field in header.places.keys() {
            match field.holds() {
                Holds::Date | Holds::Month => dates.extend(header.column(field)),
                Holds::Money | Holds::Quantity => numbers.extend(header.column(field)),
                Holds::Text => {}
            }
        }
        if header.layout.table == Target::ProfitAndLoss {
            numbers.extend(header.months().into_iter().map(|(place, _)| place));
        }
        let figures = || {
            header.body().iter().flat_map(|line| {
                let written = numbers.iter().filter(|place| !line.typed.contains(place));
                written.map(|place| (line.number, without_side(line.cell(*place)).0))
            })
        };
        let titled = header.titled(&DATE_LEADS).find(|text| dates::read(text).is_some());
        let mut votes = Votes::default();
        let days = header.body().iter().flat_map(|line| dates.iter().map(|place| line.cell(*place)));
        days.chain(titled).for_each(|text| votes.date(text));
        figures().for_each(|(_, text)| votes.number(text));

        let mut shown = votes.style();
        shown.date_order = shown.date_order.or_else(|| {
            let fits = |order| i64::from(aged_at(header, order).is_some());
            winner(fits(DateOrder::Dmy) - fits(DateOrder::Mdy), DateOrder::Dmy, DateOrder::Mdy)
        });
        let mut style = shown.or(settings);
        style.date_order = header.layout.date_order.or(style.date_order);
        style.decimal_mark = header.layout.decimal_mark.or(style.decimal_mark);
        if style.decimal_mark.is_none() && header.grid.delimiter == Some(b',') {
            style.decimal_mark = Some(DecimalMark::Point);
            let file = header.grid.name();
            let is_doubtful = |text| matches!(cell::number(text, || None), Err(Unread::Unsettled(_)));
            for (line, text) in figures().filter(|(_, text)| is_doubtful(text)) {
                log.note(&ASSUMED_MARK, &file, line, || quoted(text));
            }
        }
        let as_of = titled
            .and_then(|text| cell::date(text, || style.date_order).ok()?)
            .or_else(|| aged_at(header, style.date_order.unwrap_or(DateOrder::Ymd)));
        Values { style, credit_is_positive: header.layout.table == Target::Statement, as_of }
    }

    pub fn date(&self, text: &str) -> Result<Option<Date>, Unread> {
        cell::date(text, || self.style.date_order)
    }

    pub fn month(&self, text: &str) -> Result<Option<Month>, Unread> {
        cell::month(text, || self.style.date_order)
    }

    pub fn number(&self, line: &Line, place: usize) -> Result<Option<Figure>, Unread> {
        let (text, is_credit) = without_side(line.cell(place));
        let mark = || line.typed.contains(&place).then_some(DecimalMark::Point).or(self.style.decimal_mark);
        let is_reversed = is_credit == Some(!self.credit_is_positive);
        let signed =
            |it: Figure| if is_reversed { Figure { value: Decimal::ZERO - it.value, ..it } } else { it };
        Ok(cell::number(text, mark)?.map(signed))
    }

    /// For weighing a column that had no say in how the file is written. None if it holds no number.
    pub fn amount(&self, line: &Line, place: usize) -> Option<Decimal> {
        self.number(line, place)
            .map_or_else(|_| self.amount_in(line.cell(place)), |figure| figure.map(|it| it.value))
    }

    pub fn amount_in(&self, text: &str) -> Option<Decimal> {
        let marks = self.style.decimal_mark.into_iter().chain([DecimalMark::Point, DecimalMark::Comma]);
        marks.into_iter().find_map(|mark| Some(cell::number(text, || Some(mark)).ok()??.value))
    }

    /// As [`Values::amount`]. A bare number is taken for no date.
    pub fn likely_date(&self, text: &str) -> Option<Date> {
        let with = |order| cell::date(text, || Some(order));
        let date = self.date(text).or_else(|_| with(DateOrder::Dmy)).or_else(|_| with(DateOrder::Mdy));
        date.ok()?.filter(|_| text.len() > 5 && text.parse::<f64>().is_err())
    }
}

/// Without a last CR, DR or OD, and whether that was CR.
fn without_side(text: &str) -> (&str, Option<bool>) {
    let is_side = |(rest, side): &(&str, &str)| {
        !rest.ends_with(char::is_alphabetic)
            && !rest.is_empty()
            && ["CR", "DR", "Cr", "Dr", "OD"].contains(side)
    };
    let parts = text.split_at_checked(text.len().saturating_sub(2)).filter(is_side);
    parts.map_or((text, None), |(rest, side)| (rest.trim_end(), Some(side.starts_with('C'))))
}

/// The one day on which every age in the file was true, if dates are read in this order.
fn aged_at(header: &Header<'_>, order: DateOrder) -> Option<Date> {
    let day = |line: &Line| {
        let age = header.cell(line, Field::Age).parse::<i16>().ok().filter(|age| *age != 0)?;
        match dates::read(header.cell(line, Field::Due))? {
            Spelled::Plain(due) => Some(Some(due + age.into())),
            Spelled::Unordered(parts) => Some(parts.date(order).map(|due| due + age.into())),
        }
    };
    header.column(Field::Age)?;
    let days: Vec<_> = header.body().iter().filter_map(day).take(AGES_SAMPLED).collect();
    days.first()
        .copied()
        .flatten()
        .filter(|first| days.len() > 1 && days.iter().all(|day| *day == Some(*first)))
}
