//! The log as it is stored: each entry's hash covers the one before it.

use sha2::{Digest, Sha256};
use wco_ledger::CompanyId;
use wco_report::treasury::{AuditEntry, Verified};

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub number: u64,
    /// The entry as JSON. The hash is of these very bytes.
    pub record: String,
    pub hash: String,
}

/// Of the parts, each ended by a line feed, in hexadecimal.
pub(crate) fn sha256(parts: &[&str]) -> String {
    let digest =
        parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update("\n")).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Link {
    pub(super) fn after(head: &str, company: &CompanyId, entry: &AuditEntry) -> Result<Link, Error> {
        let record = serde_json::to_string(entry).map_err(|error| Error::Internal(error.to_string()))?;
        Ok(Link { number: entry.number, hash: sha256(&[head, company.as_str(), &record]), record })
    }
}

pub(super) fn entries(
    company: &CompanyId,
    links: &[Link],
    head: Option<&str>,
) -> Result<Vec<AuditEntry>, Error> {
    let (mut entries, mut last) = (Vec::new(), "");
    let damaged = |number, why: &str| Error::Damaged { number, why: why.to_owned() };
    for (link, number) in links.iter().zip(1..) {
        if link.number != number {
            return Err(damaged(number, "it is missing"));
        }
        if link.hash != sha256(&[last, company.as_str(), &link.record]) {
            return Err(damaged(number, "it has been changed"));
        }
        entries
            .push(serde_json::from_str(&link.record).map_err(|_| damaged(number, "a newer wco wrote it"))?);
        last = &link.hash;
    }
    match head.unwrap_or_default() == last {
        true => Ok(entries),
        false => Err(damaged(links.len() as u64 + 1, "the log does not end where it was last written")),
    }
}

/// `kept` is a head that was noted earlier. It shows a log that has been rewritten from end to end.
pub fn verify(
    company: &CompanyId,
    links: &[Link],
    head: Option<&str>,
    kept: Option<&str>,
) -> Result<Verified, Error> {
    let entries = entries(company, links, head)?.len();
    if kept.is_some_and(|kept| !links.iter().any(|it| it.hash.eq_ignore_ascii_case(kept.trim()))) {
        return Err(Error::Conflict(
            "No entry has that hash. If it was once the head, the log has been rewritten.".to_owned(),
        ));
    }
    Ok(Verified { company: company.to_string(), entries, head: head.unwrap_or_default().to_owned() })
}
