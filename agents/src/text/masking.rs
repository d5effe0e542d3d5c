//! Finding the books' names, whole or shortened, in text that wco did not write.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::{Captures, Regex};
use wco_ledger::Category;

use super::draft::pattern;
use super::{Aliases, Subject};

/// Shorter names, such as an item called `A1`, would match ordinary words.
const SHORTEST_NAME: usize = 3;

static LEGAL_FORMS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("legal_forms.txt").split_whitespace().collect());
/// Words that do not stand for a party, even if its name starts with one.
static COMMON_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("common_words.txt").split_whitespace().collect());
/// Words that say what a payment is for, or when, and not who gets it.
static PAYMENT_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("payment_words.txt").split_whitespace().collect());
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{L}\p{N}]+"));
/// A number this long in a payment's name is a reference, and no year.
const SHORTEST_REFERENCE: usize = 5;
const SEVERAL: &str = "(a name)";

#[derive(Clone, Copy, PartialEq)]
enum Bearer {
    Company,
    Subject(Subject),
    /// A short form that fits more than one.
    Several,
}

#[derive(Clone, Copy)]
struct Spelling<'a> {
    text: &'a str,
    bearer: Bearer,
    /// It lacks more than the legal form.
    is_short: bool,
}

impl Aliases {
    /// Takes the books' names out of a user's own text. In doubt it hides an ordinary word rather than show a name.
    pub fn mask(&self, text: &str) -> String {
        let masked = self.replace(text, |_, spelling| match spelling.bearer {
            Bearer::Company => "the company".to_owned(),
            Bearer::Subject(subject) => self.alias(subject),
            Bearer::Several => SEVERAL.to_owned(),
        });
        masked.unwrap_or_else(|| "(withheld: it holds too many names)".to_owned())
    }

    /// As [`Aliases::mask`], with scheduled payments and manual lines too. A payee's name may stand anywhere in
    /// theirs, so each word that is no ordinary one is hidden even by itself.
    pub fn mask_with_payments(&self, text: &str) -> String {
        let is_plain =
            |name: &str| !name.contains(' ') && is_a_category(name) && WORD.find_iter(name).count() == 1;
        let mut named: Vec<_> =
            self.payments().filter(|(_, name)| name.len() >= SHORTEST_NAME && !is_plain(name)).collect();
        named.sort_by_key(|(_, name)| std::cmp::Reverse(name.len()));
        let hide = |text: String, &(subject, name): &(Subject, &str)| match Regex::new(&format!(
            r"(?i)\b{{start-half}}{}\b{{end-half}}",
            regex::escape(name)
        )) {
            Ok(written) => written.replace_all(&text, self.alias(subject)).into_owned(),
            Err(_) => text,
        };
        let text = self.mask(&named.iter().fold(text.to_owned(), hide));
        let mut bearers = HashMap::<_, Option<Subject>>::default();
        for (subject, name) in named {
            for word in
                WORD.find_iter(name).map(|it| it.as_str().to_lowercase()).filter(|it| may_name_a_payee(it))
            {
                bearers.entry(word).or_insert(Some(subject)).take_if(|other| *other != subject);
            }
        }
        let (mut masked, mut end) = (String::new(), 0);
        for word in WORD.find_iter(&text) {
            let Some(bearer) = bearers.get(&word.as_str().to_lowercase()) else { continue };
            let alias = bearer.map_or(SEVERAL.to_owned(), |it| self.alias(it));
            let between = &text[end..word.start()];
            // Words of one name in a row are one mention.
            if between != " " || !masked.ends_with(&alias) {
                masked.extend([between, &alias]);
            }
            end = word.end();
        }
        masked + &text[end..]
    }

    /// For a model's text, in which a short form without its capital is an ordinary word.
    pub fn is_named_in(&self, text: &str) -> bool {
        let without_names = self.replace(text, |found, spelling| {
            let is_ordinary = spelling.is_short && found.starts_with(char::is_lowercase);
            if is_ordinary { found.to_owned() } else { String::new() }
        });
        without_names.as_deref() != Some(text)
    }

    /// None if there are too many names for one pattern.
    fn replace(&self, text: &str, with: impl Fn(&str, Spelling) -> String) -> Option<String> {
        let present = self.spellings_in(text);
        if present.is_empty() {
            return Some(text.to_owned());
        }
        let choices: Vec<_> = present.iter().map(|it| format!("({})", regex::escape(it.text))).collect();
        let any =
            Regex::new(&format!(r"(?i)\b{{start-half}}(?:{})\b{{end-half}}", choices.join("|"))).ok()?;
        let each = |found: &Captures| {
            let matched = found.iter().skip(1).zip(&present).find(|(group, _)| group.is_some());
            matched.map(|(_, spelling)| with(&found[0], *spelling)).unwrap_or_default()
        };
        Some(any.replace_all(text, each).into_owned())
    }

    /// The longest first. A whole name wins over another's short form.
    fn spellings_in(&self, text: &str) -> Vec<Spelling<'_>> {
        let lower = text.to_lowercase();
        let mut present = BTreeMap::<String, Spelling>::new();
        let mut add = |text, bearer, is_short| {
            let new = Spelling { text, bearer, is_short };
            let key = str::to_lowercase(text);
            if key.len() >= SHORTEST_NAME && key.contains(char::is_alphabetic) && lower.contains(&key) {
                let known = present.entry(key).or_insert(new);
                match (known.is_short, is_short) {
                    (true, false) => *known = new,
                    (true, true) if known.bearer != bearer => known.bearer = Bearer::Several,
                    _ => {}
                }
            }
        };
        let subjects = self.all().map(|it| (self.key(it), Bearer::Subject(it)));
        for (name, bearer) in [(self.company(), Bearer::Company)].into_iter().chain(subjects) {
            add(name, bearer, false);
            if let Bearer::Subject(item @ Subject::Item(_)) = bearer {
                add(self.description(item), bearer, false);
            } else {
                add(bare(name), bearer, false);
                short_forms(name).into_iter().for_each(|form| add(form, bearer, true));
            }
        }
        let mut present: Vec<_> = present.into_values().collect();
        present.sort_by_key(|it| std::cmp::Reverse(it.text.len()));
        present
    }
}

fn is_a_category(word: &str) -> bool {
    Category::of(Some(word)) != Category::Other
}

/// `word` is in lower case.
fn may_name_a_payee(word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let is_listed = [&COMMON_WORDS, &LEGAL_FORMS, &PAYMENT_WORDS]
        .iter()
        .any(|it| it.contains(word) || it.contains(singular));
    let shortest = if word.contains(char::is_alphabetic) { SHORTEST_NAME } else { SHORTEST_REFERENCE };
    word.len() >= shortest && !is_listed && !is_a_category(word)
}

/// `Alder Tools GmbH & Co. KG` is `Alder Tools`.
fn bare(name: &str) -> &str {
    match name.rsplit_once([' ', ',']) {
        Some((rest, last)) if LEGAL_FORMS.contains(plain(last).as_str()) => {
            bare(rest.trim_end_matches([',', ' ', '&']))
        }
        _ => name,
    }
}

/// The first distinctive word, alone and with more and more of the name: for `The Alder Tool Group`,
/// `Alder`, `The Alder`, `Alder Tool`, `The Alder Tool` and so on.
fn short_forms(name: &str) -> Vec<&str> {
    let is_distinctive = |word: &str| {
        let word = plain(word);
        let is_listed = [&COMMON_WORDS, &LEGAL_FORMS].iter().any(|list| list.contains(word.as_str()));
        word.len() >= SHORTEST_NAME && word.contains(char::is_alphabetic) && !is_listed
    };
    let mut end = 0;
    let words = name.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(|part| {
        let start = end;
        end += part.len();
        start..start + part.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len()
    });
    let words: Vec<_> = words
        .filter(|word| !word.is_empty())
        .skip_while(|word| !is_distinctive(&name[word.clone()]))
        .collect();
    words.iter().flat_map(|word| [&name[words[0].start..word.end], &name[..word.end]]).collect()
}

/// As the lists spell it.
fn plain(word: &str) -> String {
    word.replace(['.', '/', '(', ')'], "").to_lowercase()
}
