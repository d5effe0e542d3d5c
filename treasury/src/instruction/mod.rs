//! What a cleared transfer becomes: a payment file or a drawdown notice, and a journal.

mod journal;

use std::sync::LazyLock;

use askama::Template;
use iban::{Iban, IbanLike};
use jiff::Timestamp;
use regex::Regex;
use wco_agents::pattern;
use wco_ledger::words;
use wco_report::treasury::{Action, Holder, Instruction, Proposal};

use crate::Error;
use crate::desk::cage::Cleared;
use crate::desk::sha256;
use crate::policy::{Format, plain};
use crate::position::Position;

static IBAN_SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern("^[A-Z]{2}[0-9]{2}.{8,}$"));
static BIC: LazyLock<Regex> = LazyLock::new(|| pattern("^[A-Z]{6}[A-Z2-9][A-NP-Z0-9]([A-Z0-9]{3})?$"));
const NAME_CHARS: usize = 70;

#[derive(Template)]
#[template(path = "pain001.xml")]
struct Payment<'a> {
    it: &'a Proposal,
    is_version_9: bool,
    created: String,
    company: String,
    payer: Party,
    payee: Party,
    amount: String,
    is_sepa: bool,
    purpose: Option<&'static str>,
}

struct Party {
    name: String,
    number: String,
    is_iban: bool,
    bank: Bank,
}

enum Bank {
    Bic(String),
    /// ISO 20022's code for a clearing system, and the bank's number in it.
    Clearing(&'static str, String),
    Unknown,
}

#[derive(Template)]
#[template(path = "notice.txt")]
struct Notice<'a> {
    it: &'a Proposal,
    company: &'a str,
    dated: String,
}

pub(crate) fn write(
    cleared: &Cleared<'_>,
    position: &Position<'_>,
    now: Timestamp,
) -> Result<Instruction, Error> {
    let (it, company) = (cleared.proposal(), &position.books().settings.name);
    let internal = |error: &dyn ToString| Error::Internal(error.to_string());
    let (extension, text) = match it.action {
        Action::RevolverDraw => ("txt", Notice { it, company, dated: words::date(position.today) }.render()),
        _ => {
            let (payer, payee) =
                (Party::of(&it.from_account, &it.payer), Party::of(&it.to_account, &it.payee));
            let payment = Payment {
                it,
                is_version_9: cleared.policy().terms.desk.format == Format::Version9,
                created: format!("{now:.0}"),
                company: bank_name(company),
                amount: it.currency.round(it.amount.decimal()).to_string(),
                is_sepa: [it.currency, it.debit_currency].iter().all(|it| it.code() == "EUR")
                    && payer.is_iban
                    && payee.is_iban,
                purpose: it
                    .payee
                    .entity
                    .as_ref()
                    .map(|_| if it.action == Action::IntercompanyLoan { "INTC" } else { "CASH" }),
                payer,
                payee,
            };
            ("xml", payment.render())
        }
    };
    Ok(Instruction {
        file_name: format!("{}.{extension}", it.id),
        text: text.map_err(|it| internal(&it))? + "\n",
        journal: journal::csv(cleared, position).map_err(|it| internal(&it))?,
        content_hash: sha256(&[&serde_json::to_string(it).map_err(|it| internal(&it))?]),
    })
}

impl Party {
    fn of(account: &str, holder: &Holder) -> Party {
        let number = plain(holder.number.as_deref().unwrap_or_default());
        let bank = holder.bic.as_deref().and_then(Bank::of).unwrap_or(Bank::Unknown);
        Party {
            name: bank_name(holder.entity.as_deref().unwrap_or(account)),
            is_iban: IBAN_SHAPE.is_match(&number),
            number,
            bank,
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

/// Without the marks that banks refuse.
fn bank_name(name: &str) -> String {
    let kept =
        name.replace('&', "+").replace(|it: char| !it.is_alphanumeric() && !"/-?:().,'+".contains(it), " ");
    let name: String =
        kept.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(NAME_CHARS).collect();
    if name.is_empty() { "NOTPROVIDED".to_owned() } else { name }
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
