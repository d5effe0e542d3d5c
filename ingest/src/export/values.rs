//! A grid's dates and numbers. Their order and mark are settled once, for all of it.

use rust_decimal::Decimal;
use wco_ledger::{Date, Finding, FindingCode};

use super::grid::Line;
use super::header::Header;
use crate::sheet::dates::{self, Spelled};
use crate::sheet::{
    BLANKS, DateOrder, DecimalMark, NOT_A_DATE, NOT_A_NUMBER, OTHER_MARK, OTHER_ORDER, Style, TOO_LARGE,
    UNSETTLED_MARK, UNSETTLED_ORDER, bounded, day_first_vote, numbers, winner,
};

const DATES: &[&str] = &["issued", "due", "paid_on", "promised_on", "date", "until", "baseline"];
const NUMBERS: &[&str] = &[
    "amount",
    "open_amount",
    "paid",
    "on_hand",
    "unit_cost",
    "value",
    "lead_time_days",
    "min_order",
    "monthly_demand",
    "monthly_demand_sd",
    "annual_revenue",
    "reorder_point",
    "quantity",
    "revenue",
    "cogs",
    "purchases",
    "balance",
    "minimum",
    "rate",
    "money_in",
    "money_out",
    "discount_days",
    "discount_percent",
];
const DATE_LEADS: [&str; 7] =
    ["as of", "as at", "as on", "date at filter", "report date", "key date", "stichtag"];
const AGES_SAMPLED: usize = 200;

pub fn is_date(field: &str) -> bool {
    DATES.contains(&field)
}

pub fn is_number(field: &str) -> bool {
    NUMBERS.contains(&field)
}

/// Why a cell cannot be read.
#[derive(Clone, Copy)]
pub enum Unread {
    Bad(&'static str),
    /// No row of the file can be trusted until a setting says.
    Unsettled(&'static str),
}

/// A number, with any currency sign or code that it was written with.
#[derive(Clone, Copy, Default)]
pub struct Figure<'a> {
    pub value: Decimal,
    pub unit: &'a str,
}

pub struct Values {
    order: Option<DateOrder>,
    mark: Option<DecimalMark>,
    /// To a bank, CR is money in.
    credit_is_positive: bool,
    pub as_of: Option<Date>,
    pub assumption: Option<Finding>,
}

impl Values {
    /// The layout's word comes first, then the file's own evidence, then the company's settings.
    pub fn settle(header: &Header<'_>, number_places: &[usize], settings: Style) -> Values {
        let date_places: Vec<_> = header
            .places
            .keys()
            .filter(|field| is_date(field))
            .filter_map(|field| header.column(field))
            .collect();
        let cells = header.body().iter().flat_map(|line| date_places.iter().map(|place| line.cell(*place)));
        let titled = header.titled(&DATE_LEADS).find_map(dates::read);
        let lead = cells.filter_map(dates::read).chain(titled).map(day_first_vote);
        let by_ages = |order| aged_at(header, order).is_some();
        let by_ages = || {
            winner(
                i64::from(by_ages(DateOrder::Dmy)) - i64::from(by_ages(DateOrder::Mdy)),
                DateOrder::Dmy,
                DateOrder::Mdy,
            )
        };
        let told = settings.date_order.filter(|order| *order == DateOrder::Ymd);
        let order = header
            .layout
            .date_order
            .or(told)
            .or(winner(lead.sum(), DateOrder::Dmy, DateOrder::Mdy))
            .or_else(by_ages)
            .or(settings.date_order);

        let texts = header.body().iter().flat_map(|line| {
            number_places.iter().filter(|place| !line.typed.contains(place)).map(|place| line.cell(*place))
        });
        let readings = texts
            .filter_map(|text| Some((text, numbers::read(without_side(text).0)?)))
            .map(|(text, it)| (text, it.value(DecimalMark::Point), it.value(DecimalMark::Comma)));
        let (lead, doubtful) = readings.fold((0, None), |(lead, doubtful), (text, point, comma)| {
            (
                lead + i64::from(point.is_some()) - i64::from(comma.is_some()),
                doubtful.or((point != comma).then_some(text)),
            )
        });
        let mark = header
            .layout
            .decimal_mark
            .or(winner(lead, DecimalMark::Point, DecimalMark::Comma))
            .or(settings.decimal_mark);
        let assumed = doubtful.filter(|_| mark.is_none() && header.grid.delimiter == Some(b','));
        let mut values = Values {
            order,
            mark: mark.or(assumed.map(|_| DecimalMark::Point)),
            credit_is_positive: header.layout.table == super::layout::Target::Statement,
            as_of: None,
            assumption: assumed.map(|text| {
                let (text, file) = (crate::text::quoted(text), header.grid.name());
                Finding::warning(FindingCode::DecimalMarkAssumed, format!("{text} in {file} was read with a point before the decimals and a comma between thousands. Set decimal_mark to \".\" or \",\" in company.toml to confirm or change that."))
            }),
        };
        values.as_of = titled
            .and_then(|it| values.ordered(it).ok())
            .or_else(|| aged_at(header, order.unwrap_or(DateOrder::Ymd)));
        values
    }

    pub fn date(&self, text: &str) -> Result<Option<Date>, Unread> {
        match dates::read(text) {
            Some(spelled) => self.ordered(spelled).map(Some),
            // Some systems write no date as zeros, or as the first that they can hold.
            None if is_blank(text)
                || text.chars().all(|it| "0./-".contains(it))
                || text.contains("0001")
                || text.contains("1753") =>
            {
                Ok(None)
            }
            None => Err(Unread::Bad(NOT_A_DATE)),
        }
    }

    fn ordered(&self, spelled: Spelled) -> Result<Date, Unread> {
        let parts = match spelled {
            Spelled::Plain(date) => return Ok(date),
            Spelled::Unordered(parts) => parts,
        };
        match (self.order, parts.date(DateOrder::Dmy), parts.date(DateOrder::Mdy)) {
            (Some(DateOrder::Ymd), ..) if !parts.may_start_with_year => Err(Unread::Bad(OTHER_ORDER)),
            (Some(order), day_first, month_first) => {
                parts.date(order).ok_or(Unread::Bad(if day_first.or(month_first).is_some() {
                    OTHER_ORDER
                } else {
                    NOT_A_DATE
                }))
            }
            (None, None, None) => Err(Unread::Bad(NOT_A_DATE)),
            (None, Some(one), Some(other)) if one == other => Ok(one),
            (None, ..) => Err(Unread::Unsettled(UNSETTLED_ORDER)),
        }
    }

    pub fn number<'a>(&self, line: &'a Line, place: usize) -> Result<Option<Figure<'a>>, Unread> {
        let (text, is_credit) = without_side(line.cell(place));
        let Some(figure) = numbers::read(text) else {
            return if is_blank(text) { Ok(None) } else { Err(Unread::Bad(NOT_A_NUMBER)) };
        };
        let (point, comma) = (figure.value(DecimalMark::Point), figure.value(DecimalMark::Comma));
        let value = match self.mark {
            _ if point.or(comma).is_none() => return Err(Unread::Bad(NOT_A_NUMBER)),
            _ if point == comma || line.typed.contains(&place) => point,
            Some(DecimalMark::Point) => point,
            Some(DecimalMark::Comma) => comma,
            None => return Err(Unread::Unsettled(UNSETTLED_MARK)),
        };
        let value = bounded(value.ok_or(Unread::Bad(OTHER_MARK))?).ok_or(Unread::Bad(TOO_LARGE))?;
        let is_reversed = is_credit == Some(!self.credit_is_positive);
        Ok(Some(Figure { value: if is_reversed { Decimal::ZERO - value } else { value }, unit: figure.unit }))
    }
}

fn is_blank(text: &str) -> bool {
    text.is_empty() || BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text))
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
        let age = header.cell(line, "age").parse::<i16>().ok().filter(|age| *age != 0)?;
        match dates::read(header.cell(line, "due"))? {
            Spelled::Plain(due) => Some(Some(due + age.into())),
            Spelled::Unordered(parts) => Some(parts.date(order).map(|due| due + age.into())),
        }
    };
    header.column("age")?;
    let days: Vec<_> = header.body().iter().filter_map(day).take(AGES_SAMPLED).collect();
    days.first()
        .copied()
        .flatten()
        .filter(|first| days.len() > 1 && days.iter().all(|day| *day == Some(*first)))
}
