//! The policy: claims that code checks, and the terms on which money moves.

mod checked;
mod documents;
mod form;

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ledger::{Currency, Date, Money, Share};
use wco_report::treasury::ClaimId;

use crate::Error;
pub(crate) use documents::Library;
pub use form::{policy_form, policy_with};

pub const EXAMPLE: &str = include_str!("example.toml");

#[derive(Clone, Debug)]
pub struct Policy {
    pub version: u32,
    pub currency: Currency,
    /// As it was written.
    pub text: String,
    pub(crate) claims: Vec<Claim>,
    pub(crate) terms: Terms,
}

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub id: ClaimId,
    pub text: String,
    pub source: String,
    pub effective: Date,
    pub until: Option<Date>,
    pub rule: Rule,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Rule {
    /// With both, the greater of `amount` and `days` of outflow.
    MinimumCash {
        account: Option<String>,
        entity: Option<String>,
        amount: Option<Decimal>,
        days: Option<u8>,
    },
    LiquidityCoverage {
        ratio: Decimal,
        days: Option<u8>,
    },
    BankShare(Share),
    Destinations(Vec<Destination>),
    TransferLimit(Decimal),
    PeriodLimit {
        amount: Decimal,
        hours: u16,
    },
    Approval {
        above: Decimal,
        approvers: u8,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Destination {
    pub name: String,
    pub number: String,
    pub bic: Option<String>,
    pub currency: Option<Currency>,
    pub service_level: Option<ServiceLevel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ServiceLevel {
    /// The plan expects cash on the day that it is sent, unless the policy says otherwise.
    #[default]
    Wire,
    Ach,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Address {
    pub street: Option<String>,
    pub postcode: Option<String>,
    pub town: String,
    pub region: Option<String>,
    /// ISO 3166's two letters.
    pub country: String,
}

/// With no policy, their defaults.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    pub desk: DeskTerms,
    pub costs: Costs,
    pub investments: Vec<Investment>,
    pub ledger: BTreeMap<String, String>,
    /// By the name of an entity or a payee.
    pub addresses: BTreeMap<String, Address>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DeskTerms {
    pub smallest_transfer: Option<Decimal>,
    pub expires_after_hours: Option<u16>,
    pub format: Format,
    pub service_level: ServiceLevel,
    pub facility_account: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum Format {
    #[serde(rename = "pain.001.001.03")]
    Version3,
    #[default]
    #[serde(rename = "pain.001.001.09")]
    Version9,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Costs {
    pub same_bank: Channel,
    pub other_bank: Channel,
    pub exchange: Channel,
    pub revolver: Channel,
    pub exchange_spread: Share,
    pub intercompany_rate: Share,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Channel {
    pub fee: Decimal,
    /// Business days from sending to arriving.
    pub days: Option<u8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Investment {
    pub account: String,
    pub rate: Share,
    /// Business days to get cash back.
    #[serde(default)]
    pub days: u8,
}

impl Rule {
    /// Words that a person might ask about it by.
    pub fn topic(&self) -> &'static str {
        match self {
            Rule::MinimumCash { .. } => "minimum cash floor",
            Rule::LiquidityCoverage { .. } => "liquidity coverage ratio",
            Rule::BankShare(_) => "bank share concentration",
            Rule::Destinations(_) => "destinations payees allowlist",
            Rule::TransferLimit(_) => "transfer limit largest",
            Rule::PeriodLimit { .. } => "daily hourly limit cap",
            Rule::Approval { .. } => "approve approval threshold",
        }
    }
}

impl Claim {
    pub fn is_in_force(&self, day: Date) -> bool {
        self.effective <= day && self.until.is_none_or(|last| day <= last)
    }
}

impl Policy {
    pub fn check_currency(&self, of_books: Currency) -> Result<(), Error> {
        match self.currency {
            own if own == of_books => Ok(()),
            own => Err(Error::Conflict(format!(
                "The policy's amounts are in {own}, and the books' in {of_books}. Write it in {of_books}."
            ))),
        }
    }

    pub(crate) fn in_force(&self, day: Date) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(move |claim| claim.is_in_force(day))
    }

    /// A claim that does not exist, or is in force on none of these days, is refused.
    pub(crate) fn cite(&self, id: &ClaimId, [first, last]: [Date; 2]) -> Result<&Claim, Error> {
        let found = self.claims.iter().find(|claim| claim.id == *id);
        found.filter(|claim| first.through(last).any(|day| claim.is_in_force(day))).ok_or_else(|| {
            Error::Invalid(format!(
                "Version {} of the policy has no claim {id} in force. Cite one that it has.",
                self.version
            ))
        })
    }

    pub(crate) fn destinations(&self, day: Date) -> impl Iterator<Item = (&ClaimId, &Destination)> {
        self.in_force(day).flat_map(|claim| {
            let listed = if let Rule::Destinations(all) = &claim.rule { &all[..] } else { &[] };
            listed.iter().map(move |it| (&claim.id, it))
        })
    }

    /// The lowest in force.
    pub(crate) fn transfer_limit(&self, day: Date) -> Option<(Money, &ClaimId)> {
        let limits = self.in_force(day).filter_map(|claim| match claim.rule {
            Rule::TransferLimit(amount) => Some((self.currency.round(amount), &claim.id)),
            _ => None,
        });
        limits.min()
    }

    /// Each amount, with its hours.
    pub(crate) fn period_limits(&self, day: Date) -> impl Iterator<Item = (Money, u16, &ClaimId)> {
        self.in_force(day).filter_map(|claim| match claim.rule {
            Rule::PeriodLimit { amount, hours } => Some((self.currency.round(amount), hours, &claim.id)),
            _ => None,
        })
    }

    /// The most that either day asks, and never fewer than one.
    pub(crate) fn approvers(&self, value: Money, days: [Date; 2]) -> (usize, Option<&ClaimId>) {
        let passed =
            days.into_iter().flat_map(|day| self.in_force(day)).filter_map(|claim| match claim.rule {
                Rule::Approval { above, approvers } if value.decimal() > above => {
                    Some((approvers.into(), Some(&claim.id)))
                }
                _ => None,
            });
        passed.max().unwrap_or((1, None))
    }
}

/// An account's number or a name as it is compared: capitals and digits alone.
pub(crate) fn plain(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}
