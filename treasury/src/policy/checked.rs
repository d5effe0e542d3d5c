//! A policy file, as it is written and then checked.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ledger::{Currency, Date, Money};
use wco_report::treasury::ClaimId;

use super::{Address, Claim, Costs, DeskTerms, Investment, Policy, Rule, Terms, plain};
use crate::Error;
use crate::instruction::check_account;

const MOST_BYTES: usize = 200_000;
const RULES: &str =
    "minimum_cash, liquidity_coverage, bank_share, destinations, transfer_limit, period_limit or approval";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    version: u32,
    currency: Currency,
    #[serde(default)]
    claim: Vec<toml::Spanned<WrittenClaim>>,
    #[serde(default)]
    desk: DeskTerms,
    #[serde(default)]
    costs: Costs,
    #[serde(default)]
    investment: Vec<Investment>,
    #[serde(default)]
    ledger: BTreeMap<String, String>,
    #[serde(default)]
    addresses: BTreeMap<String, Address>,
}

#[derive(Deserialize)]
struct WrittenClaim {
    id: String,
    text: String,
    source: String,
    effective: toml::Value,
    until: Option<toml::Value>,
    #[serde(flatten)]
    rule: toml::Table,
}

impl Policy {
    /// Gives every fault at once.
    pub fn parse(text: &str) -> Result<Policy, Error> {
        let unusable = |why: &str| Error::Invalid(format!("The policy cannot be used. {}", why.trim_end()));
        if text.len() > MOST_BYTES {
            return Err(unusable("It is over 200 kB. Add its wording as a document instead."));
        }
        let written: Written = toml::from_str(text).map_err(|error| unusable(&error.to_string()))?;
        let Written { version, currency, claim, desk, costs, investment, ledger, addresses } = written;
        let (terms, mut ids) =
            (Terms { desk, costs, investments: investment, ledger, addresses }, BTreeSet::new());
        let (mut claims, mut faults) = (Vec::new(), Vec::from_iter(check_terms(&terms).err()));
        for written in claim {
            let line = text[..written.span().start].matches('\n').count() + 1;
            let is_new = ids.insert(written.get_ref().id.to_uppercase());
            match checked(written.into_inner()) {
                Ok(claim) if is_new => claims.push(claim),
                Ok(claim) => {
                    faults.push(format!("Line {line}: another claim is {}; give each its own id", claim.id))
                }
                Err(why) => faults.push(format!("Line {line}: {why}")),
            }
        }
        let policy = Policy { version, currency, text: text.to_owned(), claims, terms };
        faults.extend(namesakes(&policy));
        if faults.is_empty() { Ok(policy) } else { Err(unusable(&(faults.join(".\n") + "."))) }
    }
}

fn checked(written: WrittenClaim) -> Result<Claim, String> {
    let WrittenClaim { id, text, source, effective, until, rule } = written;
    if !(1..=40).contains(&id.len()) || !id.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    {
        return Err("a claim's id is up to 40 letters, digits, hyphens and points".to_owned());
    }
    if text.trim().is_empty() || source.trim().is_empty() {
        return Err(format!("{id} needs its text and its source"));
    }
    if rule.len() != 1 {
        let found: Vec<_> = rule.keys().map(|key| format!("`{key}`")).collect();
        return Err(format!("{id} needs exactly one of {RULES}; it has [{}]", found.join(", ")));
    }
    let date = |value: &toml::Value| {
        let text = value
            .as_datetime()
            .map_or_else(|| value.as_str().unwrap_or_default().to_owned(), ToString::to_string);
        text.parse::<Date>().map_err(|error| format!("in {id}, {error}"))
    };
    let (effective, until) = (date(&effective)?, until.as_ref().map(date).transpose()?);
    if until.is_some_and(|last| last < effective) {
        return Err(format!("{id} ends before it takes effect"));
    }
    let rule =
        toml::Value::Table(rule).try_into().map_err(|error| format!("in {id}, {}", error.message()))?;
    check_rule(&rule).map_err(|why| format!("in {id}, {why}"))?;
    Ok(Claim { id: ClaimId(id), text, source, effective, until, rule })
}

fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    match value.filter(|it| !range.contains(it)) {
        Some(value) => Err(format!("`{name}` is {value}; give from {} to {}", range.start(), range.end())),
        None => Ok(()),
    }
}

fn money(name: &str, value: Option<Decimal>) -> Result<(), String> {
    within(name, value, Decimal::ZERO..=Money::LIMIT.into())
}

fn check_rule(rule: &Rule) -> Result<(), String> {
    match *rule {
        Rule::MinimumCash { account: Some(_), entity: Some(_), .. } => {
            Err("give an `account` or an `entity`, not both".into())
        }
        Rule::MinimumCash { amount: None, days: None, .. } => {
            Err("give an `amount`, or `days` of outflow".into())
        }
        Rule::MinimumCash { amount, days, .. } => money("amount", amount).and(within("days", days, 1..=90)),
        Rule::LiquidityCoverage { ratio, days } => {
            within("ratio", Some(ratio), Decimal::ZERO..=Decimal::TEN).and(within("days", days, 1..=45))
        }
        Rule::BankShare(_) => Ok(()),
        Rule::Destinations(ref all) => {
            all.iter().try_for_each(|it| check_account(&it.name, Some(&it.number), it.bic.as_deref()))
        }
        Rule::TransferLimit(amount) => money("transfer_limit", Some(amount)),
        Rule::PeriodLimit { amount, hours } => {
            money("amount", Some(amount)).and(within("hours", Some(hours), 1..=1080))
        }
        Rule::Approval { above, approvers } => {
            money("above", Some(above)).and(within("approvers", Some(approvers), 1..=5))
        }
    }
}

fn check_terms(Terms { desk, costs, investments, addresses, .. }: &Terms) -> Result<(), String> {
    for (name, Address { town, country, .. }) in addresses {
        if plain(town).is_empty() || country.len() != 2 || !country.bytes().all(|it| it.is_ascii_uppercase())
        {
            return Err(format!(
                "The address of {name} needs a `town`, and a `country` of two capitals, such as US"
            ));
        }
    }
    money("smallest_transfer", desk.smallest_transfer)?;
    within("expires_after_hours", desk.expires_after_hours, 1..=1080)?;
    for channel in [costs.same_bank, costs.other_bank, costs.exchange, costs.revolver] {
        money("fee", Some(channel.fee)).and(within("days", channel.days, 0..=10))?;
    }
    investments.iter().try_for_each(|it| within("days", Some(it.days), 0..=10))
}

/// One name for two numbers at once would leave it to chance which is paid.
fn namesakes(policy: &Policy) -> Option<String> {
    policy.claims.iter().find_map(|claim| {
        let mut numbers = BTreeMap::new();
        let mut all = policy.destinations(claim.effective).map(|(_, it)| it);
        let twice =
            all.find(|it| *numbers.entry(plain(&it.name)).or_insert(plain(&it.number)) != plain(&it.number))?;
        Some(format!("Two destinations are named {}; give each its own name", twice.name))
    })
}
