//! Finding the books' names, whole or shortened, in text that wco did not write.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::{Captures, Regex};

use super::{Aliases, Subject};

/// Shorter names, such as an item called `A1`, would match ordinary words.
const SHORTEST_NAME: usize = 3;

static LEGAL_FORMS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("legal_forms.txt").split_whitespace().collect());
/// Words that do not stand for a party, even if its name starts with one.
static COMMON_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("common_words.txt").split_whitespace().collect());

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
            Bearer::Several => "(a name)".to_owned(),
        });
        masked.unwrap_or_else(|| "(withheld: it holds too many names)".to_owned())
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
