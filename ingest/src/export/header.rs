//! Finds a grid's header, the layout that fits it best, and which side it is on.

use std::collections::BTreeMap;

use wco_ledger::{Currency, Date, Month, Side, Table};

use super::balances;
use super::grid::{Grid, Line};
use super::layout::{Heading, Layout, Rank, Target};
use super::words::{after, folded, gist, has_word, holds, is_any, starts_with_any};
use crate::field::Field;
use crate::sheet::{DecimalMark, dates, numbers};

pub const HEADER_ROWS: usize = 40;
/// Revenue comes first in a profit and loss account, so it is within this many rows.
const STATEMENT_ROWS: usize = 1_000;
/// A month may have columns for the budget, the actuals and the variance.
const MONTH_COLUMNS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    At(usize),
    /// The last cell with any text among this many at the left, as labels are indented.
    Left(usize),
}

#[derive(Clone)]
pub struct Header<'a> {
    pub layout: &'a Layout,
    pub grid: &'a Grid,
    /// Its index among the grid's lines.
    pub at: usize,
    pub places: BTreeMap<Field, Place>,
    pub buckets: Vec<usize>,
    /// Further columns whose figures belong to a field, such as the tax on an amount.
    pub added: Vec<(Field, usize)>,
    /// Columns that are known not to be needed.
    pub passed_over: Vec<usize>,
    /// Columns in which a yes means that the row is not owed.
    pub void_marks: Vec<usize>,
    pub side: Option<Side>,
    /// The code that its title gives for every amount, if any.
    pub currency: &'a str,
}

/// The best fit. If there is none, why the nearest layout does not fit.
pub fn find<'a>(
    grid: &'a Grid,
    layouts: impl Iterator<Item = &'a Layout> + Clone,
) -> Result<Header<'a>, Option<String>> {
    let (mut best, mut nearest) = (None, None);
    for (at, line) in grid
        .lines
        .iter()
        .enumerate()
        .take(HEADER_ROWS)
        .filter(|(_, line)| line.filled().nth(1).is_some() || !months(line).is_empty())
    {
        let names: Vec<_> = line
            .cells
            .iter()
            .map(|cell| [folded(cell), folded(without_unit(cell).0), gist(without_unit(cell).0)])
            .collect();
        for header in layouts.clone().filter_map(|layout| Header::of(layout, grid, at, &names)) {
            let Layout { rank, requires, title, .. } = header.layout;
            let score = (
                *rank,
                requires.len() + title.len().min(1) * usize::from(*rank != Rank::General),
                header.strength(),
            );
            match header.lack() {
                None if best.as_ref().is_none_or(|(most, _)| score > *most) => best = Some((score, header)),
                Some(lack) if score.2 > 1 && nearest.as_ref().is_none_or(|(most, _)| score > *most) => {
                    nearest = Some((score, lack))
                }
                _ => {}
            }
        }
    }
    // An export that lacks a column is not to be read as something else.
    match (best, nearest) {
        (Some((score, header)), nearest)
            if nearest.as_ref().is_none_or(|(other, _)| {
                other.0 != Rank::System || score.0 != Rank::General || header.layout.table.has_sides()
            }) =>
        {
            Ok(Header { currency: header.titled_currency().unwrap_or_default(), ..header })
        }
        (_, nearest) => Err(nearest.map(|(_, lack)| lack)),
    }
}

/// `Amount (EUR)` as `Amount` and `EUR`.
pub fn without_unit(heading: &str) -> (&str, &str) {
    let parts = heading.trim().strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let parts = parts
        .or_else(|| heading.trim().rsplit_once(' ').filter(|(_, code)| !code.contains(char::is_lowercase)));
    parts
        .filter(|(_, unit)| numbers::is_unit(unit.trim()))
        .map_or((heading, ""), |(name, unit)| (name.trim().trim_end_matches(" in"), unit.trim()))
}

/// The columns of a header that are each one month.
pub fn months(line: &Line) -> Vec<(usize, Month)> {
    let is_an_end = |day: &Date| [day.month().first_day(), day.month().last_day()].contains(day);
    let month = |cell: &str| {
        dates::month(cell).filter(|_| {
            !cell.starts_with(|it: char| it.is_ascii_digit())
                || cell.contains(['-', '/', ' ']) && cell.len() > 5
        })
    };
    let of_day = |cell: &str| {
        dates::plain_date(cell).filter(|day| is_an_end(day) && cell.contains(['-', ' '])).map(Date::month)
    };
    line.filled()
        .filter(|(place, _)| *place > 0)
        .filter_map(|(place, cell)| Some((place, month(cell).or(of_day(cell))?)))
        .collect()
}

impl<'a> Header<'a> {
    fn of(layout: &'a Layout, grid: &'a Grid, at: usize, names: &[[String; 3]]) -> Option<Header<'a>> {
        let find_folded = |name: &str| {
            let with = |form: usize| {
                (0..names.len())
                    .filter(|place| !name.is_empty() && names[*place][form] == name)
                    .collect::<Vec<_>>()
            };
            Some(with(0)).filter(|places| !places.is_empty()).unwrap_or_else(|| with(1))
        };
        let find = |name: &str| find_folded(&folded(name));
        let has = |either: &String| either.split('|').any(|name| !find(name).is_empty());
        let is_excused = || !layout.despite.is_empty() && layout.despite.iter().all(has);
        if !layout.requires.iter().all(has) || (layout.unless.iter().any(has) && !is_excused()) {
            return None;
        }
        let buckets = layout.buckets.iter().filter_map(|name| find(name).first().copied()).collect();
        let mut header = Header {
            layout,
            grid,
            at,
            places: BTreeMap::new(),
            buckets,
            added: Vec::new(),
            passed_over: Vec::new(),
            void_marks: Vec::new(),
            side: None,
            currency: "",
        };
        let is_titled = header
            .titles()
            .chain(header.names())
            .any(|text| layout.title.iter().any(|words| holds(text, words)));
        let is_barred = header.titles().any(|text| {
            layout.unless_title.iter().any(|words| holds(text, words)) && balances::label(text).is_none()
        });
        if is_barred || !(layout.title.is_empty() || is_titled || header.is_named_for_its_table()) {
            return None;
        }
        let blank = names.iter().take_while(|[name, ..]| name.is_empty()).count();
        let mut fields = layout.table.fields();
        let mut unplaced = Vec::new();
        // It may follow the amount.
        fields.sort_by_key(|field| *field == Field::Currency);
        for field in fields {
            let named = |name: &str| {
                let place = header.choose(field, &find_folded(name));
                place.filter(|it| name != "paid" || header.paid_field(*it) == Some(field))
            };
            let listed = layout.headings(field).iter().find_map(|heading| match heading {
                Heading::Name(name) => named(&name.folded),
                Heading::Place(0) => (blank > 0).then_some(Place::Left(blank)),
                Heading::Place(number) => (*number <= names.len()).then(|| Place::At(number - 1)),
            });
            let own = Some(field.name()).filter(|_| layout.rank == Rank::General);
            let place = listed.or_else(|| named(&own?.replace('_', "")));
            header.places.extend(place.map(|place| (field, place)));
            unplaced.extend(place.is_none().then_some(field));
        }
        header.place_by_gist(&unplaced, names);
        // It reads every row, so it is not done for a line that is plainly no header.
        if layout.table.has_sides() && header.places.len() > 1 {
            header.settle_side();
        }
        Some(header)
    }

    /// Gives columns that are still free to these fields, if a heading differs only in order or short forms.
    fn place_by_gist(&mut self, fields: &[Field], names: &[[String; 3]]) {
        for &field in fields.iter().filter(|_| self.layout.rank != Rank::Own) {
            let found = self.layout.headings(field).iter().find_map(|heading| {
                let Heading::Name(name) = heading else { return None };
                let wanted = Some(name.gist.as_str()).filter(|it| *it != "paid")?;
                let alike =
                    (0..names.len()).filter(|place| names[*place][2] == wanted && !self.is_used(*place));
                self.choose(field, &alike.collect::<Vec<_>>())
            });
            self.places.extend(found.map(|place| (field, place)));
        }
    }

    /// Among columns of one heading, the first that is not empty. A currency belongs to the amount on its left.
    fn choose(&self, field: Field, alike: &[usize]) -> Option<Place> {
        let amount = [Field::Amount, Field::OpenAmount].into_iter().find_map(|field| self.column(field));
        let found = match field {
            Field::Currency if self.layout.currency_beside_amount => {
                alike.iter().find(|place| amount.map(|it| it + 1) == Some(**place))
            }
            Field::Currency => alike.iter().find(|place| Some(**place) > amount).or(alike.first()),
            Field::Sku => alike.iter().find(|place| !self.counts_rows(**place)),
            _ if alike.len() > 1 => alike
                .iter()
                .find(|place| self.body().iter().any(|line| !line.cell(**place).is_empty()))
                .or(alike.first()),
            _ => alike.first(),
        };
        found.map(|place| Place::At(*place))
    }

    /// A column headed `No.` may hold part numbers, or only 1, 2, 3.
    fn counts_rows(&self, place: usize) -> bool {
        gist(self.line().cell(place)) == "number"
            && self.body().iter().zip(["1", "2", "3"]).all(|(line, count)| line.cell(place) == count)
    }

    /// A column headed `Paid` may hold amounts, dates, or yes and no.
    fn paid_field(&self, place: Place) -> Option<Field> {
        let Place::At(place) = place else { return None };
        match self.body().iter().map(|line| line.cell(place)).find(|cell| !["", "0", "1"].contains(cell)) {
            Some(cell)
                if numbers::read(cell).is_some_and(|it| {
                    it.value(DecimalMark::Point).or(it.value(DecimalMark::Comma)).is_some()
                }) =>
            {
                Some(Field::Paid)
            }
            Some(cell) if dates::read(cell).is_some() => Some(Field::PaidOn),
            _ => Some(Field::PaymentStatus),
        }
    }

    /// What follows one of these words above the header, in its own cell or the next.
    pub fn titled(&self, leads: &[&str]) -> impl Iterator<Item = &'a str> {
        let titles: Vec<_> = self.titles().collect();
        (0..titles.len()).filter_map(move |at| {
            let starts = titles[at].match_indices(' ').map(|(at, _)| at).take(20).chain([0]);
            let rest = starts
                .into_iter()
                .find_map(|start| leads.iter().find_map(|lead| after(&titles[at][start..], lead)))?;
            if rest.is_empty() { titles.get(at + 1).copied() } else { Some(rest) }
        })
    }

    fn titled_currency(&self) -> Option<&'a str> {
        self.titled(&["currency", "amounts in", "figures in", "währung"])
            .filter_map(|text| text.split([' ', ')', ',', '.']).next())
            .find(|code| !code.contains(char::is_lowercase) && code.parse::<Currency>().is_ok())
    }

    fn settle_side(&mut self) {
        let (sides, types) = (&self.layout.sides, &self.layout.types);
        let only = |[receivable, payable]: [bool; 2]| {
            (receivable != payable).then_some(if receivable { Side::Receivable } else { Side::Payable })
        };
        // In `Bills receivable`, the side's own name outranks the other clue.
        let among = |texts: Vec<&str>| {
            let says = |words: &str| texts.iter().any(|text| holds(text, words));
            only([&sides.receivable, &sides.payable].map(|clues| clues.iter().any(|words| says(words))))
                .or_else(|| only(["receivable", "payable"].map(says)))
        };
        let counts = [&types.receivable, &types.payable].map(|kinds| {
            self.body().iter().filter(|line| starts_with_any(self.cell(line, Field::Type), kinds)).count()
        });
        let typed = counts.map(|count| count > 0);
        // A system's list of one side may hold the odd document of the other's type.
        let by_most = only([counts[0] > counts[1] * 2, counts[1] > counts[0] * 2]);
        let by_column = only([Field::Customer, Field::Supplier].map(|field| self.has(field)));
        // A name that says so outranks a column such as our own customer number, if another has the party.
        let by_name =
            self.names().find_map(|name| only(Side::BOTH.map(|side| holds(name, side.table().name()))));
        let found = (by_name.filter(|_| {
            self.layout.rank == Rank::General && (by_column.is_none() || self.has(Field::Party))
        }))
        .or(by_column)
        .or_else(|| among(self.line().cells.iter().collect()))
        .or_else(|| among(self.titles().collect()))
        .or(only(typed))
        .or_else(|| self.names().filter(|_| typed != [true; 2]).find_map(|name| among(vec![name])))
        .or(by_name.filter(|side| by_most == Some(*side)));
        let has_other_side = |side: &Side| {
            let clues = match side {
                Side::Receivable => &sides.payable,
                Side::Payable => &sides.receivable,
            };
            let others = self.body().iter().filter(|line| line.filled().nth(1).is_none());
            (by_column.is_none() && typed == [true; 2])
                || others.flat_map(Line::filled).any(|(_, cell)| is_any(cell, clues))
        };
        self.side = self
            .layout
            .table
            .side()
            .or(found.filter(|side| self.layout.rank != Rank::General || !has_other_side(side)));
        let [customer, supplier] = [Field::Customer, Field::Supplier].map(|field| self.places.remove(&field));
        let own = if self.side == Some(Side::Payable) { supplier } else { customer };
        self.places.extend(own.map(|place| (Field::Party, place)));
    }

    pub fn is_named_for_its_table(&self) -> bool {
        self.names()
            .any(|name| folded(name.split('.').next().unwrap_or(name)) == folded(self.layout.table.name()))
    }

    fn strength(&self) -> usize {
        let columns = if self.layout.table == Target::ProfitAndLoss {
            2 + months(self.line()).len()
        } else {
            self.places.len()
        };
        columns + usize::from(self.is_named_for_its_table()) * 10
    }

    fn lack(&self) -> Option<String> {
        let (layout, has) = (self.layout, |field: &Field| self.has(*field));
        if layout.table == Target::ProfitAndLoss {
            let labels: Vec<_> = layout.rows.revenue.iter().map(|it| folded(it)).collect();
            let has_revenue = || {
                self.body()
                    .iter()
                    .take(STATEMENT_ROWS)
                    .filter_map(|line| line.filled().next())
                    .any(|(_, label)| labels.contains(&folded(label)))
            };
            return (months(self.line()).is_empty() || !has_revenue()).then(String::new);
        }
        let missing = layout.table.needs().into_iter().find(|either| {
            !either.iter().any(has) && (either[0] != Field::OpenAmount || self.buckets.is_empty())
        });
        let Some(field) = missing.map(|either| either[0]) else {
            let is_told = self.side.is_some()
                || !layout.table.has_sides()
                || has(&Field::Side)
                || (layout.table == Target::Table(Table::Payments) && !has(&Field::Invoice));
            return (!is_told).then(|| "nothing shows whether it is of customers or of suppliers, or it has both; export one side, and put `receivables` or `payables` in its name".to_owned());
        };
        let heading = layout.headings(field).first();
        let heading = if let Some(Heading::Name(name)) = heading { name.text.as_str() } else { field.name() };
        Some(format!("it is most like {}, but has no `{heading}` column", layout.name))
    }

    /// None for a statement.
    pub fn table(&self) -> Option<Table> {
        match self.layout.table {
            Target::Ledger => self.side.map(Side::table),
            Target::Table(table) => Some(table),
            Target::ProfitAndLoss => Some(Table::Financials),
            Target::Statement => None,
        }
    }

    pub fn kind(&self) -> &'static str {
        self.table().map_or(self.layout.table.name(), Table::name)
    }

    /// The column of each month. Where a second heading row divides the months, that of the actuals.
    pub fn months(&self) -> Vec<(usize, Month)> {
        let all = months(self.line());
        let is_actual = |place: &usize| {
            self.body().first().is_some_and(|line| has_word(line.cell(*place), "actual actuals ist"))
        };
        let column = |(at, &(place, month)): (usize, &(usize, Month))| {
            let end = all[at..].iter().find(|it| it.1 != month).map_or(place + MONTH_COLUMNS, |it| it.0);
            ((place..end).find(is_actual).unwrap_or(place), month)
        };
        let mut columns: Vec<_> = all.iter().enumerate().map(column).collect();
        columns.dedup_by(|later, kept| later.1 == kept.1 && is_actual(&kept.0));
        columns
    }

    pub fn line(&self) -> &'a Line {
        &self.grid.lines[self.at]
    }

    pub fn body(&self) -> &'a [Line] {
        &self.grid.lines[self.at + 1..]
    }

    pub fn titles(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.grid.lines[..self.at].iter().flat_map(|line| line.filled().map(|(_, cell)| cell))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.grid.sheet.as_deref().into_iter().chain([self.grid.file.as_str()])
    }

    pub fn is_used(&self, place: usize) -> bool {
        self.places.values().any(|it| *it == Place::At(place))
            || self.buckets.contains(&place)
            || self.passed_over.contains(&place)
            || self.added.iter().any(|(_, added)| *added == place)
    }

    /// The columns that no field is read from, each with its heading.
    pub fn unused(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.line().filled().filter(|(place, _)| !self.is_used(*place))
    }

    /// The rows of a ledger that have a document's date.
    pub fn dated(&self) -> impl DoubleEndedIterator<Item = &'a Line> + Clone {
        self.body().iter().filter(|line| dates::read(self.cell(line, Field::Issued)).is_some())
    }

    pub fn has(&self, field: Field) -> bool {
        self.places.contains_key(&field)
    }

    pub fn column(&self, field: Field) -> Option<usize> {
        self.places.get(&field).and_then(|place| if let Place::At(at) = place { Some(*at) } else { None })
    }

    /// Empty if the file has no such column.
    pub fn cell<'l>(&self, line: &'l Line, field: Field) -> &'l str {
        match self.places.get(&field) {
            Some(Place::At(place)) => line.cell(*place),
            Some(Place::Left(count)) => (0..*count)
                .rev()
                .map(|place| line.cell(place))
                .find(|cell| !cell.is_empty())
                .unwrap_or_default(),
            None => "",
        }
    }

    /// As the file spells it.
    pub fn heading(&self, field: Field) -> &'a str {
        Some(self.cell(self.line(), field)).filter(|it| !it.is_empty()).unwrap_or(field.name())
    }
}
