//! The names, amounts and dates in a person's text. What could mean two things is asked about, never guessed.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rust_decimal::Decimal;
use wco_agents::pattern;
use wco_ledger::{Currency, Date, DocumentId, Id, PartyId, Side};
use wco_report::treasury::NewTransfer;

use crate::policy::plain;
use crate::position::{FRESH_DAYS, Position};
use crate::route::REVOLVER;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
    pattern(&format!(
        r"(?ix)\b(?: (?<iso>\d{{4}}-\d\d-\d\d) | (?<unclear>\d\d?/\d\d?(?:/\d+)? | next\ (?:{days}|week|month))
          | (?: (?<day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?<month>{month}) | (?<month_first>{month})\ (?:the\ )?(?<day_second>\d\d?)(?:st|nd|rd|th)? )(?:,?\ (?<year>20\d\d))?
          | (?<ordinal>\d\d?)(?:st|nd|rd|th) | (?<word>today|tomorrow|{days}|month[\ -]end|end\ of\ (?:the\ )?month) )\b",
        days = WEEKDAYS.join("|")
    ))
});
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b(?<before>[A-Z]{3}) ?)?(?<minus>[-−])?(?<symbol>[$€£])? ?(?<digits>[.,]?[0-9](?:[0-9.,']*[0-9])?)(?:(?<scale>[a-zA-Z%]+)| (?<scale_word>(?i:k|mm?|bn|hundred|thousand|million|billion|percent))\b)?(?: (?<after>[A-Za-z]+)\b)?",
    )
});
/// In a request to transfer, a number among other words or signs may not be the amount, or not in this currency.
static PLAIN_AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) (?:\b(?:move|transfer|send|wire|sweep|pay|draw|down|repay|lend|borrow|of|by|with|(?-i:[A-Z]{3}))|_) [\ :,]+ [$€£]?\ ?[0-9][0-9.,]*
          (?:\ ?(?:k|mm?|thousand|million)\b)? (?:\ (?:dollars?|usd|euros?|eur|pounds?|gbp|(?-i:[A-Z]{3}))\b)?
          [\ ,.!?]* (?:$|_|(?:from|to|into|out|on|for|by|please|now)\b)",
    )
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?$"));

#[derive(Default)]
pub(super) struct Reading {
    /// Accounts, payees and the revolver, each with the word before it.
    pub accounts: Vec<(String, String)>,
    /// An error says what to write instead.
    pub dates: Vec<Result<Date, String>>,
    pub amounts: Vec<Result<(Decimal, Option<Currency>), String>>,
    is_amount_plain: bool,
    pub parties: Vec<(Side, PartyId)>,
    pub documents: Vec<(Side, DocumentId)>,
}

impl Reading {
    pub fn of(text: &str, position: &Position<'_>) -> Reading {
        let (mut reading, mut rest) = (Reading::default(), text.to_owned());
        let listed = position
            .policy
            .into_iter()
            .flat_map(|it| it.destinations(position.today))
            .map(|(_, it)| (&it.name, Some(&it.number)));
        let known = position.accounts.iter().map(|it| (&it.name, it.details.iban.as_ref())).chain(listed);
        let mut names: Vec<_> = known
            .flat_map(|(name, number)| {
                [Some(name), number].into_iter().flatten().map(move |it| (it.as_str(), name.as_str()))
            })
            .collect();
        names.extend([(REVOLVER, REVOLVER), ("facility", REVOLVER)]);
        names.sort_by_key(|(written, _)| std::cmp::Reverse(written.len()));
        for (written, name) in names
            .into_iter()
            .filter(|(written, _)| plain(written).len() > 1 && written.parse::<u16>().is_err())
        {
            let Ok(named) = Regex::new(&format!(
                r"(?i)(?:\b(from|to|into|out of) (?:the |our )?(?:account )?|^|\s){}(?:(?-i:( \p{{Lu}}\p{{Ll}}+))|[^\w-]|$)",
                regex::escape(written)
            )) else {
                continue;
            };
            let take = |found: &Captures| {
                // A name that goes on, as `Alder Tools Cayman` does, may be someone else's.
                let more = found.get(2).map_or("", |it| it.as_str());
                let mark = if more.is_empty() || DATE.is_match(more) {
                    found.get(1).map_or("", |it| it.as_str())
                } else {
                    "?"
                };
                reading.accounts.push((name.to_owned(), mark.to_lowercase()));
                format!(" _ {more}")
            };
            rest = named.replace_all(&rest, take).into_owned();
        }
        let (today, as_of) = (position.today, position.books().as_of);
        let today = if today - as_of > FRESH_DAYS { as_of } else { today };
        let take = |found: &Captures| {
            reading.dates.push(
                date(found, today)
                    .ok_or_else(|| format!("The day that “{}” means. Write it like 15 Oct.", &found[0])),
            );
            " _ "
        };
        rest = DATE.replace_all(&rest, take).into_owned();
        reading.amounts = AMOUNT.captures_iter(&rest).map(|found| amount(&found)).collect();
        reading.is_amount_plain = PLAIN_AMOUNT.is_match(&rest);
        reading.find_in_ledgers(text, &rest, position);
        reading
    }

    /// A party by its whole name or, failing any, by a first word that is written with a capital.
    fn find_in_ledgers(&mut self, text: &str, rest: &str, position: &Position<'_>) {
        let spaced = |text: &str| {
            text.split_whitespace()
                .map(|word| plain(word.trim_end_matches("'s")) + " ")
                .fold(" ".to_owned(), |all, it| all + &it)
        };
        let numbers: Vec<_> = rest
            .split_whitespace()
            .map(|it| it.trim_matches(|it: char| !it.is_alphanumeric()))
            .filter(|it| it.contains(char::is_numeric))
            .collect();
        let (whole, mut by_first_word) = (spaced(text), Vec::new());
        let capitals = spaced(
            &text
                .split_whitespace()
                .skip(1)
                .filter(|it| it.starts_with(char::is_uppercase))
                .collect::<Vec<_>>()
                .join(" "),
        );
        for (side, ledger) in
            Side::BOTH.into_iter().filter_map(|side| Some((side, position.books().ledger(side)?)))
        {
            for (party, name) in ledger.parties.iter().filter(|(_, name)| plain(name).len() > 2) {
                let first =
                    name.split_whitespace().next().filter(|it| it.len() > 3 && position.find(it).is_none());
                if whole.contains(&spaced(name)) {
                    self.parties.push((side, party));
                } else if first.is_some_and(|it| capitals.contains(&spaced(it))) {
                    by_first_word.push((side, party));
                }
            }
            let numbered = ledger
                .documents
                .iter()
                .enumerate()
                .filter(|(_, it)| numbers.iter().any(|number| it.number.eq_ignore_ascii_case(number)));
            self.documents.extend(numbered.map(|(at, _)| (side, DocumentId::at(at))));
        }
        if self.parties.is_empty() {
            self.parties = by_first_word;
        }
    }

    /// Or everything that is missing.
    pub fn transfer(&self, text: &str, position: &Position<'_>) -> Result<NewTransfer, Vec<String>> {
        let marked = |words: &[&str]| {
            Vec::from_iter(
                self.accounts.iter().filter(|it| words.contains(&it.1.as_str())).map(|it| it.0.clone()),
            )
        };
        let (mut from, mut to) = (marked(&["from", "out of"]), marked(&["to", "into"]));
        let has_word = |words: &[&str]| text.split_whitespace().any(|it| words.contains(&plain(it).as_str()));
        let own = position.facility_account().map(|account| position.accounts[account].name.clone());
        if has_word(&["DRAW", "BORROW"]) && from.iter().all(|it| it == REVOLVER) {
            (from, to) = (
                vec![REVOLVER.to_owned()],
                if has_word(&["INTO"]) || !to.is_empty() { to } else { Vec::from_iter(own) },
            );
        } else if has_word(&["REPAY"]) && self.accounts.iter().any(|it| it.0 == REVOLVER) {
            (from, to) =
                (if has_word(&["FROM"]) { from } else { Vec::from_iter(own) }, vec![REVOLVER.to_owned()]);
        } else if to.is_empty() && !has_word(&["TO", "INTO"]) {
            to = marked(&[""]);
        }
        let names = position.accounts.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        let ends = [
            (from, format!("The one account that it comes from: {names}.")),
            (
                to,
                "The one account that it goes to: your own, or a payee among the policy's destinations."
                    .to_owned(),
            ),
        ];
        let [from, to] = ends
            .map(|(found, missing)| <[String; 1]>::try_from(found).map(|[name]| name).map_err(|_| missing));
        let amount = only(&self.amounts, "The one amount, such as 50,000 or 50k.").and_then(|it| {
            it.filter(|_| self.is_amount_plain && self.accounts.len() <= 2)
                .ok_or("The amount, such as 50,000 or 50k.".to_owned())
        });
        match (from, to, amount, only(&self.dates, "The one day on which it is to arrive.")) {
            (Ok(from_account), Ok(to_account), Ok((amount, currency)), Ok(value_date)) => Ok(NewTransfer {
                from_account,
                to_account,
                amount,
                currency,
                value_date,
                reason: wco_agents::clip(text, 290),
                ..NewTransfer::default()
            }),
            (from, to, amount, date) => {
                Err([from.err(), to.err(), amount.err(), date.err()].into_iter().flatten().collect())
            }
        }
    }
}

pub(super) fn only<T: Clone>(found: &[Result<T, String>], several: &str) -> Result<Option<T>, String> {
    match found {
        [] => Ok(None),
        [one] => one.clone().map(Some),
        _ => Err(several.to_owned()),
    }
}

/// With no month or year, the next such day.
fn date(found: &Captures, today: Date) -> Option<Date> {
    let part =
        |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str().to_lowercase());
    let mut coming = today.through(today + 366);
    if let Some(day) = part(&["day", "day_second", "ordinal"]) {
        let month = part(&["month", "month_first"])
            .and_then(|name| MONTHS.iter().position(|it| name.starts_with(it)));
        if let Some(year) = part(&["year"]) {
            return Date::new(year.parse().ok()?, month? as u8 + 1, day.parse().ok()?);
        }
        return coming.find(|it| {
            Ok(it.day()) == day.parse() && month.is_none_or(|month| it.month().number() == month as i32 + 1)
        });
    }
    match part(&["word"]).as_deref() {
        None => part(&["iso"])?.parse().ok(),
        Some("today") => Some(today),
        Some("tomorrow") => Some(today + 1),
        Some(word) if word.contains("month") => Some(today.month().last_day()),
        Some(word) => {
            let (offset, _) = (0..).zip(WEEKDAYS).find(|(_, name)| *name == word)?;
            coming.skip(1).find(|it| it.weekday().to_monday_zero_offset() == offset)
        }
    }
}

fn amount(found: &Captures) -> Result<(Decimal, Option<Currency>), String> {
    let part = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str());
    let (digits, scale) = (&found["digits"], part(&["scale", "scale_word"]).map(str::to_lowercase));
    let factor = match scale.as_deref() {
        // In much of the world, 1.500 is fifteen hundred.
        None => (digits.rsplit_once('.').is_none_or(|(_, decimals)| decimals.len() != 3)).then_some(1),
        Some("k" | "thousand") => Some(1_000),
        Some("m" | "mm" | "million") => Some(1_000_000),
        Some(_) => None,
    };
    let number = digits
        .replace(',', "")
        .parse::<Decimal>()
        .ok()
        .filter(|_| NUMBER.is_match(digits) && found.name("minus").is_none());
    let value = number.zip(factor).and_then(|(number, factor)| number.checked_mul(factor.into()));
    let named = |word: &str| match word.to_lowercase().trim_end_matches('s') {
        "€" | "euro" | "eur" => "EUR".parse().ok(),
        "£" | "pound" | "gbp" => "GBP".parse().ok(),
        "$" | "dollar" | "usd" => Some(Currency::USD),
        _ => word.parse().ok().filter(|_| word == word.to_uppercase()),
    };
    let currency = ["before", "after", "symbol"].iter().find_map(|name| named(part(&[name])?));
    value.map(|it| (it, currency)).ok_or_else(|| {
        format!("The amount that “{}” means. Write it like 1,500.00 or 1.5k.", found[0].trim())
    })
}
