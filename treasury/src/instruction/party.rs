//! A payer or a payee, as a bank will take it.

use std::sync::LazyLock;

use iban::{Iban, IbanLike};
use regex::Regex;
use wco_agents::pattern;
use wco_report::treasury::{Holder, Proposal};

use crate::policy::{Address, Policy, plain};

static IBAN_SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern("^[A-Z]{2}[0-9]{2}.{8,}$"));
static BIC: LazyLock<Regex> = LazyLock::new(|| pattern("^[A-Z]{6}[A-Z2-9][A-NP-Z0-9]([A-Z0-9]{3})?$"));
pub(super) const NAME_CHARS: usize = 70;

pub(super) struct Party {
    /// As the policy and the books write it.
    pub name: String,
    /// Each element's tag and text, in the schema's order. Empty if the policy has none.
    pub address: Vec<(&'static str, String)>,
    pub number: String,
    pub is_iban: bool,
    pub bank: Bank,
}

pub(super) enum Bank {
    Bic(String),
    /// ISO 20022's code for a clearing system, and the bank's number in it.
    Clearing(&'static str, String),
    Unknown,
}

impl Party {
    /// The payer and the payee.
    pub fn both(it: &Proposal, policy: &Policy) -> [Party; 2] {
        [Party::of(&it.from_account, &it.payer, policy), Party::of(&it.to_account, &it.payee, policy)]
    }

    fn of(account: &str, holder: &Holder, policy: &Policy) -> Party {
        let name = holder.entity.as_deref().unwrap_or(account);
        let number = plain(holder.number.as_deref().unwrap_or_default());
        let address = policy.terms.addresses.iter().find(|(known, _)| plain(known) == plain(name));
        Party {
            name: name.to_owned(),
            address: address.map(|(_, it)| elements(it)).unwrap_or_default(),
            is_iban: IBAN_SHAPE.is_match(&number),
            number,
            bank: holder.bic.as_deref().and_then(Bank::of).unwrap_or(Bank::Unknown),
        }
    }

    pub fn bank_name(&self) -> String {
        bank_text(&self.name, NAME_CHARS)
    }

    pub fn bank_country(&self) -> Option<&str> {
        match &self.bank {
            _ if self.is_iban => self.number.get(..2),
            Bank::Bic(code) => code.get(4..6),
            Bank::Clearing(system, _) => system.get(..2),
            Bank::Unknown => None,
        }
    }
}

impl Bank {
    /// A BIC, an American routing number or a British sort code.
    fn of(code: &str) -> Option<Bank> {
        let code = plain(code);
        match code.len() {
            _ if BIC.is_match(&code) => Some(Bank::Bic(code)),
            _ if !code.bytes().all(|it| it.is_ascii_digit()) => None,
            9 => Some(Bank::Clearing("USABA", code)),
            6 => Some(Bank::Clearing("GBDSC", code)),
            _ => None,
        }
    }
}

fn elements(it: &Address) -> Vec<(&'static str, String)> {
    let parts = [
        ("StrtNm", it.street.as_ref(), 70),
        ("PstCd", it.postcode.as_ref(), 16),
        ("TwnNm", Some(&it.town), 35),
        ("CtrySubDvsn", it.region.as_ref(), 35),
        ("Ctry", Some(&it.country), 2),
    ];
    let written = |(tag, text, most): (_, Option<&String>, _)| {
        Some((tag, bank_text(text.filter(|it| !plain(it).is_empty())?, most)))
    };
    parts.into_iter().filter_map(written).collect()
}

/// In SEPA's basic Latin set, which is also Swift's.
pub(super) fn bank_text(text: &str, most: usize) -> String {
    let kept = deunicode::deunicode_with_tofu(text, " ")
        .replace('&', "+")
        .replace(|it: char| !it.is_ascii_alphanumeric() && !"/-?:().,'+".contains(it), " ");
    let text: String = kept.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(most).collect();
    if text.is_empty() { "NOTPROVIDED".to_owned() } else { text }
}

/// What looks like an IBAN must be one, by its country's format and its check digits.
pub(crate) fn check_account(name: &str, number: Option<&str>, bic: Option<&str>) -> Result<(), String> {
    let number = plain(number.unwrap_or_default());
    if number.is_empty() || number.len() > 34 || !number.is_ascii() {
        return Err(format!(
            "{name} has no account number. Give its IBAN or its number, which the books take in the `iban` column"
        ));
    }
    if IBAN_SHAPE.is_match(&number) && !number.parse::<Iban>().is_ok_and(|it| it.electronic_str() == number) {
        return Err(format!("{name}'s IBAN, {number}, fails its check. Look for a mistyped character"));
    }
    match bic.filter(|it| Bank::of(it).is_none()) {
        Some(_) => {
            Err(format!("{name}'s `bic` is no BIC, routing number or sort code. Correct it, or leave it out"))
        }
        None => Ok(()),
    }
}
