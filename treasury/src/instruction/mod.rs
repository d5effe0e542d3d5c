//! What a cleared transfer becomes: a payment file or a drawdown notice, and a journal.

mod journal;
mod party;
mod scheme;

use askama::Template;
use jiff::Timestamp;
use wco_ledger::words;
use wco_report::treasury::{Action, Instruction, Proposal};

pub(crate) use party::check_account;
use party::{Bank, NAME_CHARS, Party, bank_text};
use scheme::Scheme;

use crate::Error;
use crate::desk::cage::Cleared;
use crate::desk::sha256;
use crate::policy::{Format, Policy};
use crate::position::Position;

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
    scheme: Scheme,
    purpose: Option<&'static str>,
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
            let [payer, payee] = Party::both(it, cleared.policy());
            let payment = Payment {
                it,
                is_version_9: cleared.policy().terms.desk.format == Format::Version9,
                created: format!("{now:.0}"),
                company: bank_text(company, NAME_CHARS),
                amount: it.currency.round(it.amount.decimal()).to_string(),
                scheme: Scheme::of(it, [&payer, &payee], cleared.policy()),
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

/// A bank refuses or holds a payment across a border unless it gives both parties' town and country.
pub(crate) fn check_addresses(it: &Proposal, policy: &Policy) -> Result<(), String> {
    let parties = Party::both(it, policy);
    let mut lacking: Vec<_> =
        parties.iter().filter(|it| it.address.is_empty()).map(|it| it.name.clone()).collect();
    lacking.dedup();
    let is_needed =
        it.action != Action::RevolverDraw && Scheme::of(it, parties.each_ref(), policy).needs_addresses;
    match is_needed && !lacking.is_empty() {
        true => Err(format!(
            "A payment across a border needs the town and country of {}. Give them in the policy's `[addresses]`.",
            words::list(&lacking)
        )),
        false => Ok(()),
    }
}
