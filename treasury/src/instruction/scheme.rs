//! The rules that banks add to the schema: a payment's service level, its charges and whether it needs addresses.

use wco_report::treasury::Proposal;

use super::party::Party;
use crate::policy::{Policy, ServiceLevel, plain};

const EEA: [&str; 30] = [
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE", "IS", "IT",
    "LI", "LT", "LU", "LV", "MT", "NL", "NO", "PL", "PT", "RO", "SE", "SI", "SK",
];
/// By the country in an IBAN, so the Crown Dependencies are under GB.
const REST_OF_SEPA: [&str; 12] = ["AD", "AL", "CH", "GB", "GI", "MC", "MD", "ME", "MK", "RS", "SM", "VA"];

pub(super) struct Scheme {
    /// ISO 20022's codes.
    pub service_level: &'static str,
    pub charge_bearer: &'static str,
    pub needs_addresses: bool,
}

impl Scheme {
    pub fn of(it: &Proposal, parties: [&Party; 2], policy: &Policy) -> Scheme {
        let [from, to] = parties.map(Party::bank_country);
        let is_in_eea = |country: Option<&str>| country.is_some_and(|it| EEA.contains(&it));
        let is_reached = |party: &&Party| {
            party.is_iban
                && party.bank_country().is_some_and(|it| EEA.contains(&it) || REST_OF_SEPA.contains(&it))
        };
        let listed = policy.destinations(it.send_on).find(|(_, it)| plain(&it.number) == parties[1].number);
        let chosen = listed.and_then(|(_, it)| it.service_level);
        let is_sepa = [it.currency, it.debit_currency].iter().all(|it| it.code() == "EUR")
            && parties.iter().all(is_reached)
            && chosen != Some(ServiceLevel::Wire);
        Scheme {
            service_level: match chosen.unwrap_or(policy.terms.desk.service_level) {
                _ if is_sepa => "SEPA",
                ServiceLevel::Wire => "URGP",
                ServiceLevel::Ach => "NURG",
            },
            // Banks in the EEA must share charges, in any currency. Elsewhere the payer bears them, so that all arrives.
            charge_bearer: match () {
                () if is_sepa => "SLEV",
                () if is_in_eea(to) => "SHAR",
                () => "DEBT",
            },
            needs_addresses: from.zip(to).is_some_and(|(from, to)| from != to)
                && !(is_sepa && is_in_eea(from) && is_in_eea(to)),
        }
    }
}
