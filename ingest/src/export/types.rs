//! What each type of document in a ledger does to its balance.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Side, words};

use super::ask::{Asker, Offer, Topic};
use super::grid::Line;
use super::header::Header;
use super::layout::{Rank, Sign, Status, Types};
use super::values::Values;
use super::words::{has_word, starts_with_any, words_of};
use crate::field::Field;
use crate::log::Log;
use crate::text::quoted;

/// Numbers that start so are no invoices', in most systems.
const PREFIXES: [&str; 13] =
    ["CN", "CM", "CR", "CRN", "SCN", "PCN", "RINV", "RBILL", "QU", "QT", "QUO", "EST", "PF"];
const CODE_LETTERS: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Effect {
    #[default]
    AsWritten,
    /// As written, and its sign is that of all the file's invoices.
    Invoice,
    Reversed,
    LeftOut,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Invoice,
    Credit,
    Signed,
    Void,
}

const OFFERS: [Offer<'_, Effect>; 3] = [
    ("owed", "Owed, like an invoice", Effect::AsWritten),
    ("credit", "A credit, which reduces what is owed", Effect::Reversed),
    ("unused", "Not owed: leave these rows out", Effect::LeftOut),
];

/// By each type as the file spells it.
#[derive(Default)]
pub struct Effects<'a>(BTreeMap<&'a str, Effect>);

/// The rows of one type.
#[derive(Default)]
struct Group {
    class: Option<Class>,
    positive: usize,
    negative: usize,
    open: Decimal,
}

impl<'a> Effects<'a> {
    pub fn settle(header: &Header<'a>, values: &Values, asker: &Asker<'_>, log: &mut Log) -> Effects<'a> {
        let layout = header.layout;
        // Some layouts take the type from the document's number, which then only shows its side.
        if !layout.table.is_ledger()
            || (header.has(Field::Type) && header.column(Field::Type) == header.column(Field::Invoice))
        {
            return Effects::default();
        }
        let groups = groups(header, values);
        let count = |of: &dyn Fn(&Group) -> usize| groups.values().map(of).sum::<usize>();
        let is_signed = count(&|it| it.negative) > 0 || header.has(Field::Direction);
        let invoices = |rows: fn(&Group) -> usize| {
            count(&|it| if it.class == Some(Class::Invoice) { rows(it) } else { 0 })
        };
        let [positive, negative] = [invoices(|it| it.positive), invoices(|it| it.negative)];
        let is_general = layout.rank == Rank::General;
        // A system's report has its signs. Its export of invoices, with a row for each line, may not.
        let may_lack_signs = !header.has(Field::Direction)
            && ((layout.sign == Sign::ByFile && !is_signed)
                || ((is_general || layout.rows.repeats) && positive + negative > 0));
        // A column headed only `Type` may hold categories.
        let is_of_documents = !header.has(Field::Type)
            || groups.values().any(|it| matches!(it.class, Some(Class::Credit | Class::Void)))
            || groups.keys().any(|name| has_word(name, "invoice bill rechnung"))
            || (positive + negative) * 2 >= count(&|it| it.positive + it.negative)
            || has_word(header.heading(Field::Type), "transaction document voucher belegart");
        let mut effect = |name: &str, group: &Group| {
            let is_like_invoices =
                if negative > positive { group.positive == 0 } else { group.negative == 0 };
            let is_doubtful = match group.class {
                Some(Class::Void) if positive + negative > 0 || !is_general => return Effect::LeftOut,
                // With no invoices beside it, a type such as `Order` may say what was invoiced.
                Some(Class::Void) => true,
                Some(Class::Credit) if may_lack_signs && is_like_invoices => return Effect::Reversed,
                Some(Class::Invoice) => return Effect::Invoice,
                Some(Class::Credit) => false,
                Some(Class::Signed) => is_general && !is_signed,
                None if !header.has(Field::Type) => is_general && groups.len() > 1,
                None if is_signed => is_general && (name.len() > CODE_LETTERS || positive + negative > 0),
                None => {
                    may_lack_signs
                        && ![&layout.types.receivable, &layout.types.payable]
                            .iter()
                            .any(|it| starts_with_any(name, it))
                }
            };
            if !is_doubtful
                || !is_of_documents
                || !is_like_invoices
                || name.is_empty()
                || group.open.is_zero()
            {
                return Effect::AsWritten;
            }
            let rows = words::count(group.positive + group.negative, "row");
            let text = match header.has(Field::Type) {
                true => format!(
                    "What is the type {}, on {rows} in the column {}?",
                    quoted(name),
                    quoted(header.heading(Field::Type))
                ),
                false => {
                    format!("What are the documents whose numbers start with {}, on {rows}?", quoted(name))
                }
            };
            asker.ask(Topic::Type(name), text, Some(group.open), &OFFERS, log).unwrap_or_default()
        };
        Effects(groups.iter().map(|(name, group)| (*name, effect(name, group))).collect())
    }

    pub fn of(&self, header: &Header<'_>, line: &Line) -> Effect {
        let name = type_of(header, line);
        let by_number = || starts_with_any(name, &header.layout.types.invoice).then_some(Effect::Invoice);
        self.0.get(name).copied().or_else(by_number).unwrap_or_default()
    }
}

/// Without a column of types, the start of a number may show one.
fn type_of<'l>(header: &Header<'_>, line: &'l Line) -> &'l str {
    if header.has(Field::Type) {
        return header.cell(line, Field::Type);
    }
    let letters = header.cell(line, Field::Invoice).split(|it: char| !it.is_ascii_alphabetic()).next();
    letters.filter(|it| PREFIXES.contains(it)).unwrap_or_default()
}

fn groups<'a>(header: &Header<'a>, values: &Values) -> BTreeMap<&'a str, Group> {
    let mut groups = BTreeMap::new();
    let phrases = phrases(&header.layout.types);
    for line in header.dated() {
        let name = type_of(header, line);
        let group = groups
            .entry(name)
            .or_insert_with(|| Group { class: class(header, name, &phrases), ..Group::default() });
        let figure = |field| values.amount(line, header.column(field)?);
        let [amount, open] = [Field::Amount, Field::OpenAmount].map(figure);
        let signed = amount.filter(|it| !it.is_zero()).or(open).unwrap_or_default();
        group.positive += usize::from(signed > Decimal::ZERO);
        group.negative += usize::from(signed < Decimal::ZERO || open.is_some_and(|it| it < Decimal::ZERO));
        let status = |field| header.layout.statuses.of(header.cell(line, field));
        let is_closed = || {
            [Field::Status, Field::PaymentStatus]
                .into_iter()
                .any(|it| header.has(it) && status(it) >= Some(Status::Paid))
        };
        if matches!(group.class, None | Some(Class::Signed | Class::Void)) && !name.is_empty() && !is_closed()
        {
            group.open += open.or(amount).unwrap_or_default();
        }
    }
    groups
}

fn phrases(types: &Types) -> Vec<(Vec<String>, Class)> {
    let lists = [
        (&types.invoice, Class::Invoice),
        (&types.credit, Class::Credit),
        (&types.signed, Class::Signed),
        (&types.void, Class::Void),
    ];
    let phrases =
        lists.into_iter().flat_map(|(list, class)| list.iter().map(move |it| (words_of(it), class)));
    phrases.filter(|(words, _)| !words.is_empty()).collect()
}

/// By the known words that end last, and then the most of them: `Bill payment` is a payment.
fn class(header: &Header<'_>, name: &str, phrases: &[(Vec<String>, Class)]) -> Option<Class> {
    // A buyer's debit note reduces what it owes, and a seller's adds to it.
    if !header.has(Field::Type) || (header.side == Some(Side::Payable) && has_word(name, "debit")) {
        return None;
    }
    let words = words_of(name.split(['(', '-', ':']).next().filter(|it| it.ends_with(' ')).unwrap_or(name));
    let words = &words[..words
        .iter()
        .position(|it| ["for", "against", "on"].contains(&it.as_str()))
        .unwrap_or(words.len())];
    let found = phrases.iter().filter_map(|(phrase, class)| {
        let start = words.windows(phrase.len()).rposition(|it| it == phrase)?;
        Some(((start + phrase.len(), phrase.len()), *class))
    });
    let is_side = || has_word(name, "receivable payable ar ap") && words.len() == 1;
    found
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, class)| class)
        .or_else(|| is_side().then_some(Class::Invoice))
}
