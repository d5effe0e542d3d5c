//! Files and documents, as lists of parts that are compressed and kept once for each company.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;
use wco_ledger::CompanyId;
use zstd::bulk::Compressor;

use crate::database::{Statement, sql};
use crate::part::{self, Part};
use crate::{Problem, Store, compute};

pub struct Blob<'a> {
    pub hash: String,
    pub parts: Vec<Part<'a>>,
}

impl<'a> Blob<'a> {
    pub fn new(bytes: &'a [u8]) -> Blob<'a> {
        let stretches: Vec<_> = part::cut(bytes).collect();
        Blob::of_parts(stretches.into_par_iter().map(Part::new).collect())
    }

    pub fn json(document: &(impl Serialize + ?Sized)) -> Result<Blob<'a>, Problem> {
        part::pack(|feed| Ok(serde_json::to_writer(feed, document)?))
            .map(Blob::of_parts)
            .map_err(Problem::failed)
    }

    pub fn of_parts(parts: Vec<Part<'a>>) -> Blob<'a> {
        let hashes: String = parts.iter().map(|part| part.hash.as_str()).collect();
        Blob { hash: part::hash(hashes.as_bytes()), parts }
    }

    /// As zstd frames.
    pub fn write(&self, mut to: impl Write) -> io::Result<()> {
        let mut compressor = part::compressor()?;
        self.parts.iter().try_for_each(|part| to.write_all(&part.packed(&mut compressor)?))
    }

    /// Another process may store the same blob first, hence `DO NOTHING`.
    fn insert(&self, company: &CompanyId) -> impl Iterator<Item = Statement> {
        let whole = sql!(
            "INSERT INTO blobs (company_id, hash, plain_bytes) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            company,
            &self.hash,
            self.parts.iter().map(|part| part.plain_bytes).sum::<usize>(),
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
            let inserts = new.par_iter().map_init(part::compressor, |compressor, (part, _)| {
                insert_part(company, part, compressor.as_mut().map_err(Problem::failed)?)
            });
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
            let found =
                Blob::of_parts(places.into_par_iter().map(|place| Part::new(&bytes[place])).collect()).hash;
            if found == key { Ok(bytes) } else { Err(altered()) }
        })
    }

    /// `decode` is a plain function, so that it is compiled here, with optimisation, and not in each caller.
    pub(crate) async fn document<T, E: std::fmt::Display>(
        &self,
        company: &CompanyId,
        key: &str,
        what: &str,
        decode: fn(&[u8]) -> Result<T, E>,
    ) -> Result<T, Problem> {
        let bytes = self.blob(company, key, what).await?;
        compute(|| decode(&bytes)).map_err(|error| Problem::Unreadable(format!("{what}: {error}")))
    }
}

fn insert_part(
    company: &CompanyId,
    part: &Part<'_>,
    compressor: &mut Compressor<'_>,
) -> Result<Statement, Problem> {
    Ok(sql!(
        "INSERT INTO parts (company_id, hash, zstd) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        company,
        &part.hash,
        part.packed(compressor).map_err(Problem::failed)?,
    ))
}
