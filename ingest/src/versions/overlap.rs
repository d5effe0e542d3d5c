//! Lists of payments, usage or rates whose periods overlap. What two of them hold counts once.

use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use wco_ledger::{Date, Table};

use super::Known;
use super::outline::{date, number, text};
use crate::field::Field;
use crate::log::Log;
use crate::sheet::Sheet;

struct Event {
    line: u32,
    date: Option<Date>,
    key: String,
    figure: Option<Decimal>,
}

/// The later file wins each row that both hold.
pub fn count_once(sheets: &mut [Sheet<'_>], known: Known<'_>) {
    let mut files: Vec<_> = sheets.iter_mut().map(|sheet| (events(sheet), sheet)).collect();
    files.sort_by_cached_key(|(events, sheet)| {
        std::cmp::Reverse((events.iter().map(|it| it.date).max(), known.source(sheet.id).date()))
    });
    for at in 1..files.len() {
        let (later, rest) = files.split_at_mut(at);
        let Some((own, sheet)) = rest.first_mut() else { continue };
        let is_same_list = |other: &&Vec<Event>| sheet.table != Table::Usage || mostly_agree(own, other);
        let taken: HashSet<_> =
            later.iter().map(|(events, _)| events).filter(is_same_list).flatten().map(|it| &it.key).collect();
        sheet.only_lines = Some(own.iter().filter(|it| !taken.contains(&it.key)).map(|it| it.line).collect());
    }
}

fn events(sheet: &Sheet<'_>) -> Vec<Event> {
    let (columns, figure): (&[Field], _) = match sheet.table {
        Table::Payments => (&[Field::Side, Field::Invoice, Field::Party, Field::Entity], Field::Amount),
        Table::Usage => (&[Field::Sku], Field::Quantity),
        _ => (&[Field::Currency, Field::Series], Field::Rate),
    };
    let mut events = Vec::new();
    sheet.each(&mut Log::default(), |row| {
        let date = date(row, Field::Date);
        let figure = number(row, figure).map(|it| it.normalize());
        // One invoice may have two payments on a day.
        let amount = figure.filter(|_| sheet.table == Table::Payments);
        let names: Vec<_> = columns.iter().map(|column| text(row, *column)).collect();
        events.push(Event {
            line: row.origin.line,
            date,
            key: format!("{names:?} {date:?} {amount:?}"),
            figure,
        });
    });
    events
}

/// Two plants may use one item on one day, but seldom the same quantity of it.
fn mostly_agree(one: &[Event], other: &[Event]) -> bool {
    let mut figures = HashMap::<_, Vec<_>>::default();
    other.iter().for_each(|it| figures.entry(&it.key).or_default().push(it.figure));
    let shared: Vec<_> =
        one.iter().filter_map(|it| Some(figures.get(&it.key)?.contains(&it.figure))).collect();
    shared.iter().filter(|agrees| **agrees).count() * 2 >= shared.len()
}
