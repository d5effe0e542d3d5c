//! Files and documents, cut into parts that are compressed and kept once for each company.
//!
//! The content decides where the cuts fall, so two blobs share every stretch that they have in common,
//! even if it has moved: last week's rows of a ledger, or the long lists of a report on unchanged books.

use std::collections::BTreeMap;

use fastcdc::v2020::FastCDC;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use wco_ledger::CompanyId;
use zstd::bulk::Compressor;

use crate::database::{Statement, sql};
use crate::{Problem, Store, compute};

/// On average. Smaller parts share more, and compress less well.
pub const PART_BYTES: usize = 128 << 10;
const ZSTD_LEVEL: i32 = 1;

pub struct Blob<'a> {
    pub hash: String,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    hash: String,
    bytes: &'a [u8],
}

impl<'a> Blob<'a> {
    pub fn new(bytes: &'a [u8]) -> Blob<'a> {
        let cuts = FastCDC::new(bytes, PART_BYTES * 3 / 4, PART_BYTES, PART_BYTES * 4);
        let parts: Vec<_> = cuts.map(|cut| &bytes[cut.offset..][..cut.length]).collect();
        Blob::of_parts(parts.into_par_iter())
    }

    fn of_parts(parts: impl ParallelIterator<Item = &'a [u8]>) -> Blob<'a> {
        let parts: Vec<_> = parts.map(|bytes| Part { hash: hash(bytes), bytes }).collect();
        let hashes: String = parts.iter().map(|part| part.hash.as_str()).collect();
        Blob { hash: hash(hashes.as_bytes()), parts }
    }

    /// Another process may store the same blob first, hence `DO NOTHING`.
    fn insert(&self, company: &CompanyId) -> impl Iterator<Item = Statement> {
        let whole = sql!(
            "INSERT INTO blobs (company_id, hash, plain_bytes) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            company,
            &self.hash,
            self.parts.iter().map(|part| part.bytes.len()).sum::<usize>(),
        );
        let listing = self.parts.iter().enumerate().map(move |(ordinal, part)| {
            sql!(
                "INSERT INTO blob_parts (company_id, hash, ordinal, part_hash) VALUES ($1, $2, $3, $4)
                 ON CONFLICT DO NOTHING",
                company,
                &self.hash,
                ordinal,
                &part.hash,
            )
        });
        [whole].into_iter().chain(listing)
    }
}

impl Part<'_> {
    fn insert(&self, company: &CompanyId, compressor: &mut Compressor<'_>) -> Result<Statement, Problem> {
        let mut packed = compressor.compress(self.bytes).map_err(Problem::failed)?;
        packed.shrink_to_fit();
        Ok(sql!(
            "INSERT INTO parts (company_id, hash, zstd) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            company,
            &self.hash,
            packed,
        ))
    }
}

/// SHA-256, in lower-case hex.
pub fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Store {
    /// The statements that store whatever of `blobs` the company does not have yet.
    pub(crate) async fn insert_new_blobs(
        &self,
        company: &CompanyId,
        blobs: &[&Blob<'_>],
    ) -> Result<Vec<Statement>, Problem> {
        let parts: BTreeMap<_, _> =
            blobs.iter().flat_map(|blob| &blob.parts).map(|it| (&it.hash, it)).collect();
        let find =
            |&hash: &&String| sql!("SELECT 1 FROM parts WHERE company_id = $1 AND hash = $2", company, hash);
        let finds = parts.keys().map(find).collect();
        let is_known = self.database.exist(finds).await?;
        let new: Vec<_> = parts.values().zip(is_known).filter(|(_, is_known)| !is_known).collect();
        let mut statements: Vec<_> = compute(|| {
            let inserts = new.par_iter().map_init(
                || Compressor::new(ZSTD_LEVEL),
                |compressor, (part, _)| part.insert(company, compressor.as_mut().map_err(Problem::failed)?),
            );
            inserts.collect::<Result<_, _>>()
        })?;
        statements.extend(blobs.iter().flat_map(|blob| blob.insert(company)));
        Ok(statements)
    }

    /// `what` names the blob if it turns out to be damaged.
    pub(crate) async fn blob(&self, company: &CompanyId, key: &str, what: &str) -> Result<Vec<u8>, Problem> {
        let parts = sql!(
            "SELECT zstd FROM blob_parts b JOIN parts p ON p.company_id = b.company_id AND p.hash = b.part_hash
             WHERE b.company_id = $1 AND b.hash = $2 ORDER BY ordinal",
            company,
            key
        );
        let rows = self.database.query(parts).await?;
        let altered = || Problem::Damaged(format!("{what} is not as it was saved"));
        compute(|| {
            let (mut bytes, mut places) = (Vec::new(), Vec::new());
            for mut row in rows {
                let start = bytes.len();
                zstd::stream::copy_decode(row.take_bytes()?.as_slice(), &mut bytes).map_err(|_| altered())?;
                places.push(start..bytes.len());
            }
            let found = Blob::of_parts(places.into_par_iter().map(|place| &bytes[place])).hash;
            if found == key { Ok(bytes) } else { Err(altered()) }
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
