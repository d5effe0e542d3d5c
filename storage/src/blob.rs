//! Files and documents, compressed and kept once for each company under their hash.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use wco_ledger::CompanyId;

use crate::database::{Statement, sql};
use crate::{Problem, Store, compute};

/// Parts let one large file be compressed on every core, and keep rows small enough for any database.
pub const PART_BYTES: usize = 4 << 20;
const ZSTD_LEVEL: i32 = 1;

pub struct Blob<'a> {
    pub hash: String,
    bytes: &'a [u8],
}

impl<'a> Blob<'a> {
    pub fn new(bytes: &'a [u8]) -> Blob<'a> {
        Blob { hash: hash(bytes), bytes }
    }
}

/// SHA-256, in lower-case hex.
pub fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Store {
    /// The statements that store those of `blobs` which the company does not have yet.
    pub(crate) async fn insert_new_blobs(
        &self,
        company: &CompanyId,
        blobs: &[&Blob<'_>],
    ) -> Result<Vec<Statement>, Problem> {
        let mut new = BTreeMap::new();
        for &blob in blobs {
            let known =
                sql!("SELECT hash FROM blobs WHERE company_id = $1 AND hash = $2", company, &blob.hash);
            if self.database.query(known).await?.is_empty() {
                new.insert(&blob.hash, blob);
            }
        }
        let inserts: Result<Vec<_>, _> =
            compute(|| new.into_par_iter().map(|(_, blob)| insert(company, blob)).collect());
        Ok(inserts?.into_iter().flatten().collect())
    }

    /// `what` names the blob if it turns out to be damaged.
    pub(crate) async fn blob(&self, company: &CompanyId, key: &str, what: &str) -> Result<Vec<u8>, Problem> {
        let parts = sql!(
            "SELECT zstd FROM blob_parts WHERE company_id = $1 AND hash = $2 ORDER BY ordinal",
            company,
            key
        );
        let parts = self.database.query(parts).await?;
        let altered = || Problem::Damaged(format!("{what} is not as it was saved"));
        compute(|| {
            let mut bytes = Vec::new();
            for mut part in parts {
                zstd::stream::copy_decode(part.take_bytes()?.as_slice(), &mut bytes)
                    .map_err(|_| altered())?;
            }
            if hash(&bytes) == key { Ok(bytes) } else { Err(altered()) }
        })
    }

    pub(crate) async fn document<T: DeserializeOwned>(
        &self,
        company: &CompanyId,
        key: &str,
        what: &str,
    ) -> Result<T, Problem> {
        let json = self.blob(company, key, what).await?;
        compute(|| serde_json::from_slice(&json))
            .map_err(|error| Problem::Unreadable(format!("{what}: {error}")))
    }
}

/// Another process may store the same blob first, hence `DO NOTHING`.
fn insert(company: &CompanyId, blob: &Blob<'_>) -> Result<Vec<Statement>, Problem> {
    let whole = sql!(
        "INSERT INTO blobs (company_id, hash, plain_bytes) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        company,
        &blob.hash,
        blob.bytes.len(),
    );
    let parts = blob.bytes.par_chunks(PART_BYTES).enumerate().map(|(ordinal, part)| {
        let mut packed = zstd::bulk::compress(part, ZSTD_LEVEL).map_err(Problem::failed)?;
        packed.shrink_to_fit();
        Ok(sql!(
            "INSERT INTO blob_parts (company_id, hash, ordinal, zstd) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
            company,
            &blob.hash,
            ordinal,
            packed,
        ))
    });
    rayon::iter::once(Ok(whole)).chain(parts).collect()
}
