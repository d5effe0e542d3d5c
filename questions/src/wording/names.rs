//! The customers, suppliers, items, documents and scheduled payments that a question names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use wco_ledger::{Books, Side, words};
use wco_report::Forecast;

use crate::pattern;

/// Each with the category that it stands for.
const PAYMENTS: [(&str, &str); 7] = [
    ("payroll", "payroll, payrolls, wages, salaries, payday, paydays, pay run, pay runs, staff, employees"),
    ("rent", "rent, rents"),
    ("tax", "tax, taxes, vat"),
    ("debt", "loan, loans, debt service"),
    ("interest", "interest"),
    ("capex", "capex, capital spending"),
    ("dividend", "dividend, dividends"),
];
/// Words that are written with a capital, or that start a name, and yet name nobody.
const ORDINARY: &str = "i dso dio dpo ccc ar ap vat cfo usd eur gbp cash the our what who how why when will can does is are do if and \
    total customers customer suppliers supplier payroll week q monday tuesday wednesday thursday friday saturday sunday \
    inventory stock bank money much most next which this that days sales tax rent ok";
static CAPITALISED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w,;:'’] +(\p{Lu}[\w&-]+)"));
static OWNER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:does|do|did|has|will|is) +([\w&-]+)(?: [\w&-]+){0,3}? +(?:owes?|pay us|paid us)\b|\bwe owe +(?:to +)?([\w&-]+)",
    )
});
const NOBODY: &str = "we they anyone anybody everyone it that our the a any all in for on at now today overall altogether right \
    this customers clients people suppliers vendors to total most money more and by next over there much still currently _";

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Parties and items, as the books spell them.
    pub subjects: Vec<String>,
    pub documents: Vec<String>,
    /// A scheduled item's name, or a category.
    pub payment: Option<String>,
    /// A word that reads as a name, and is in no ledger.
    pub stranger: Option<String>,
}

fn spaced(text: &str) -> String {
    let lower = text.to_lowercase().replace("'s ", " ").replace("’s ", " ");
    let parts: Vec<_> = lower.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    format!(" {} ", parts.join(" "))
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

impl Names {
    /// A name whole or, failing any, by as many of its first words as the text has. It gives the text without them.
    pub(super) fn of(text: &str, books: &Books, forecast: &Forecast) -> (Names, String) {
        let whole = spaced(text);
        let parties =
            Side::BOTH.into_iter().filter_map(|side| books.ledger(side)).flat_map(|it| it.parties.iter());
        let items = books.stock.iter().flat_map(|it| &it.items);
        let spellings =
            (parties.map(|(_, name)| (name, name, true))).chain(items.flat_map(|it| {
                [&it.sku, &it.description].map(|text| (text.as_str(), it.sku.as_str(), false))
            }));
        let mut matches: Vec<_> = spellings
            .filter_map(|(text, name, may_be_cut)| Some((start_in(&whole, text, may_be_cut)?, name)))
            .collect();
        let all: Vec<_> = matches.iter().map(|((found, is_whole), _)| (found.clone(), *is_whole)).collect();
        matches.retain(|((found, is_whole), _)| {
            !all.iter().any(|(other, is_other_whole)| {
                other.contains(found) && (other != found || is_other_whole > is_whole)
            })
        });
        let mut rest = text.to_owned();
        for ((found, _), _) in &matches {
            let words: Vec<_> = found.split_whitespace().map(regex::escape).collect();
            if let Ok(written) = Regex::new(&format!(r"(?i)\b{}\b", words.join(r"\W+"))) {
                rest = written.replace_all(&rest, "§").into_owned();
            }
        }
        let subjects: BTreeSet<_> = matches.into_iter().map(|(_, name)| name.to_owned()).collect();
        let names = Names {
            subjects: subjects.into_iter().collect(),
            documents: documents(&rest, books),
            payment: payment(&rest, forecast),
            stranger: None,
        };
        (names, rest)
    }

    /// `rest` has had its dates and known names taken out.
    pub(super) fn look_for_a_stranger(&mut self, rest: &str) {
        let known = spaced(self.payment.as_deref().unwrap_or_default());
        let is_shouted = !rest.contains(char::is_lowercase);
        let capitals = CAPITALISED
            .captures_iter(rest)
            .filter(|_| !is_shouted && self.subjects.is_empty())
            .filter_map(|it| it.get(1));
        let owners = OWNER.captures_iter(rest).filter_map(|it| it.get(1).or(it.get(2)));
        let is_strange = |word: &&str| {
            !is_listed(ORDINARY, word)
                && !is_listed(NOBODY, word)
                && !word.contains(char::is_numeric)
                && !known.contains(&spaced(word))
        };
        self.stranger = capitals.chain(owners).map(|it| it.as_str()).find(is_strange).map(str::to_owned);
    }
}

/// The longest start of `name` that `text` holds, and whether that is all of it.
fn start_in(text: &str, name: &str, may_be_cut: bool) -> Option<(String, bool)> {
    let name = spaced(name);
    let parts: Vec<_> = name.split_whitespace().collect();
    let least = if may_be_cut { 1 } else { parts.len().max(1) };
    let count =
        (least..=parts.len()).rfind(|&count| text.contains(&format!(" {} ", parts[..count].join(" "))))?;
    let found = parts[..count].join(" ");
    let is_distinct = found.len() > 2
        && found.contains(char::is_alphabetic)
        && !is_listed(ORDINARY, &found)
        && !is_listed(NOBODY, &found);
    is_distinct.then(|| (format!(" {found} "), count == parts.len()))
}

/// A bare number is a document's only where it is called one.
fn documents(text: &str, books: &Books) -> Vec<String> {
    let is_called = words::holds_one_of(text, "invoice, bill, inv, number, document");
    let numbers: Vec<_> =
        (text.split_whitespace().map(|it| it.trim_matches(|it: char| !it.is_alphanumeric())))
            .filter(|it| it.contains(char::is_numeric) && (is_called || it.contains(char::is_alphabetic)))
            .collect();
    let all = Side::BOTH
        .into_iter()
        .filter(|_| !numbers.is_empty())
        .filter_map(|side| books.ledger(side))
        .flat_map(|it| &it.documents);
    let found: BTreeSet<_> = all
        .filter(|it| numbers.iter().any(|own| it.number.eq_ignore_ascii_case(own)))
        .map(|it| it.number.to_string())
        .collect();
    found.into_iter().collect()
}

pub(super) fn kinds_of_payment(text: &str) -> usize {
    PAYMENTS.iter().filter(|(_, names)| words::holds_one_of(text, names)).count()
}

fn payment(text: &str, forecast: &Forecast) -> Option<String> {
    let whole = spaced(text);
    // Two words of a name in a row, such as `income tax`, say more than a category does.
    let shares_a_pair = |it: &&wco_report::ScheduleItem| {
        let name = spaced(&it.name);
        let parts: Vec<_> = name.split_whitespace().collect();
        parts
            .windows(2)
            .any(|two| two.iter().all(|it| it.len() > 2) && whole.contains(&format!(" {} ", two.join(" "))))
    };
    if let [only] = forecast
        .schedule
        .iter()
        .filter(|it| !it.in_forecast.is_zero())
        .filter(shares_a_pair)
        .collect::<Vec<_>>()[..]
    {
        return Some(only.name.clone());
    }
    let category = PAYMENTS
        .iter()
        .find(|(_, names)| words::holds_one_of(text, names))
        .map(|(name, _)| (*name).to_owned());
    let named = forecast.schedule.iter().filter_map(|it| Some((start_in(&whole, &it.name, true)?, &it.name)));
    let named = named
        .filter(|((found, is_whole), _)| category.is_none() || (*is_whole && found.trim().contains(' ')));
    named.max_by_key(|((found, _), _)| found.len()).map(|(_, name)| name.clone()).or(category)
}
