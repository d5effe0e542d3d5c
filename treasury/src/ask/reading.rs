//! The accounts, amount and date in a request to transfer. What could mean two things is asked about, never guessed.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rust_decimal::Decimal;
use wco_agents::pattern;
use wco_ledger::{Currency, Date};
use wco_questions::{amounts, dates, only};
use wco_report::treasury::NewTransfer;

use crate::policy::plain;
use crate::position::Position;
use crate::route::REVOLVER;

/// In a request to transfer, a number among other words or signs may not be the amount, or not in this currency.
static PLAIN_AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) (?:\b(?:move|transfer|send|wire|sweep|pay|draw|down|repay|lend|borrow|of|by|with|(?-i:[A-Z]{3}))|_) [\ :,]+ [$€£]?\ ?[0-9][0-9.,]*
          (?:\ ?(?:k|mm?|thousand|million)\b)? (?:\ (?:dollars?|usd|euros?|eur|pounds?|gbp|(?-i:[A-Z]{3}))\b)?
          [\ ,.!?]* (?:$|_|(?:from|to|into|out|on|for|by|please|now)\b)",
    )
});
#[derive(Default)]
pub(super) struct Reading {
    /// Accounts, payees and the revolver, each with the word before it.
    pub accounts: Vec<(String, String)>,
    /// An error says what to write instead.
    pub dates: Vec<Result<Date, String>>,
    pub amounts: Vec<Result<(Decimal, Option<Currency>), String>>,
    is_amount_plain: bool,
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
                let mark = if more.is_empty() || !dates(more, position.today).0.is_empty() {
                    found.get(1).map_or("", |it| it.as_str())
                } else {
                    "?"
                };
                reading.accounts.push((name.to_owned(), mark.to_lowercase()));
                format!(" _ {more}")
            };
            rest = named.replace_all(&rest, take).into_owned();
        }
        let today = position.reading_day();
        (reading.dates, rest) = dates(&rest, today);
        reading.amounts = amounts(&rest).into_iter().map(|it| it.value).collect();
        reading.is_amount_plain = PLAIN_AMOUNT.is_match(&rest);
        reading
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
