//! Stand-ins for names, such as `Customer C4821`, so that a model sees none.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use regex::{Captures, Regex};
use sha2::{Digest, Sha256};
use wco_ledger::{Books, Id, ItemId, Ledger, PartyId, Side};

use super::draft::pattern;

pub(super) static ALIAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:(?i:customer|supplier|item) )?(?<code>[CSI][0-9]{4,})\b"));

const LEAST_DIGITS: usize = 4;

/// A customer, a supplier or a stock item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Party(Side, PartyId),
    Item(ItemId),
}

impl Subject {
    pub fn party(self) -> Option<PartyId> {
        match self {
            Subject::Party(_, party) => Some(party),
            Subject::Item(_) => None,
        }
    }

    /// The first part of its facts' ids.
    pub fn noun(self) -> &'static str {
        ["customer", "supplier", "item"][self.list()]
    }

    fn list(self) -> usize {
        match self {
            Subject::Party(side, _) => side as usize,
            Subject::Item(_) => 2,
        }
    }

    fn index(self) -> usize {
        match self {
            Subject::Party(_, party) => party.index(),
            Subject::Item(item) => item.index(),
        }
    }
}

/// A code comes from a hash of the company and the name, so it lasts from week to week. It is as short
/// as it can be without meeting another's.
#[derive(Debug)]
pub struct Aliases {
    books: Arc<Books>,
    /// Customers', suppliers' and items', in the order of their ids.
    codes: [Vec<String>; 3],
    subjects: HashMap<String, Subject>,
}

impl Aliases {
    pub fn of(books: Arc<Books>) -> Aliases {
        let company = books.settings.id.as_str();
        let parties = |side| books.ledger(side).into_iter().flat_map(|ledger: &Ledger| ledger.parties.iter());
        let items = books.stock.iter().flat_map(|stock| &stock.items);
        let codes = [
            codes(company, 'C', parties(Side::Receivable).map(|(_, name)| name)),
            codes(company, 'S', parties(Side::Payable).map(|(_, name)| name)),
            codes(company, 'I', items.map(|item| item.sku.as_str())),
        ];
        let subject = |list, at| match Side::BOTH.get(list) {
            Some(&side) => Subject::Party(side, PartyId::at(at)),
            None => Subject::Item(ItemId::at(at)),
        };
        let mut subjects = HashMap::default();
        for (list, codes) in codes.iter().enumerate() {
            subjects.extend(codes.iter().enumerate().map(|(at, code)| (code.clone(), subject(list, at))));
        }
        Aliases { books, codes, subjects }
    }

    /// Such as `C4821`.
    pub fn code(&self, subject: Subject) -> &str {
        &self.codes[subject.list()][subject.index()]
    }

    /// Such as `Customer C4821`.
    pub fn alias(&self, subject: Subject) -> String {
        format!("{} {}", ["Customer", "Supplier", "Item"][subject.list()], self.code(subject))
    }

    pub fn subject(&self, code: &str) -> Option<Subject> {
        self.subjects.get(code).copied()
    }

    /// The customer, supplier or item, as `noun` says, that has this code or this name in its file.
    pub fn find(&self, noun: &str, name: &str) -> Option<Subject> {
        let mut of_kind = self.all().filter(|subject| subject.noun() == noun);
        of_kind.find(|&subject| self.code(subject) == name || self.key(subject).eq_ignore_ascii_case(name))
    }

    /// A party's name or an item's SKU, as its file has it.
    pub fn key(&self, subject: Subject) -> &str {
        let key = match subject {
            Subject::Party(side, party) => self.books.ledger(side).map(|ledger| ledger.parties.name(party)),
            Subject::Item(item) => self.books.stock.as_ref().map(|stock| stock.item(item).sku.as_str()),
        };
        key.unwrap_or_default()
    }

    /// As it reads in a sentence.
    pub fn name(&self, subject: Subject) -> String {
        match (subject, self.description(subject)) {
            (Subject::Party(..), _) if self.key(subject).contains(char::is_alphabetic) => {
                self.key(subject).to_owned()
            }
            (_, "") => format!("{} {}", subject.noun(), self.key(subject)),
            (_, description) => format!("{description} [{}]", self.key(subject)),
        }
    }

    /// The subjects whose aliases are in `text`.
    pub fn mentioned<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Subject> + 'a {
        ALIAS.captures_iter(text).filter_map(|found| self.subject(&found["code"]))
    }

    /// Puts the names back.
    pub fn reveal(&self, text: &str) -> String {
        let name = |found: &Captures| match self.subject(&found["code"]) {
            Some(subject) => self.name(subject),
            None => found[0].to_owned(),
        };
        ALIAS.replace_all(text, name).into_owned()
    }

    pub(super) fn company(&self) -> &str {
        &self.books.settings.name
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Subject> {
        self.codes.iter().flatten().filter_map(|code| self.subject(code))
    }

    pub(super) fn description(&self, subject: Subject) -> &str {
        match (subject, &self.books.stock) {
            (Subject::Item(item), Some(stock)) => &stock.item(item).description,
            _ => "",
        }
    }
}

fn codes<'a>(company: &str, letter: char, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let digits = |name: &str| {
        let hash = Sha256::digest(format!("{company}\n{letter}\n{name}"));
        let number = hash.iter().take(15).fold(0_u128, |number, &byte| number << 8 | u128::from(byte));
        format!("{:030}", number % 10_u128.pow(30))
    };
    let mut hashes: Vec<_> = names.map(digits).enumerate().map(|(at, digits)| (digits, at)).collect();
    hashes.sort_unstable();
    let mut codes = vec![String::new(); hashes.len()];
    for (rank, (digits, at)) in hashes.iter().enumerate() {
        let neighbours =
            [rank.checked_sub(1), Some(rank + 1)].into_iter().filter_map(|rank| hashes.get(rank?));
        let shared = neighbours
            .map(|(other, _)| digits.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count());
        let length = shared.max().map_or(0, |shared| shared + 1).clamp(LEAST_DIGITS, digits.len());
        codes[*at] = format!("{letter}{}", &digits[..length]);
    }
    codes
}
