//! A forecast's flows as they are stored: batches of rows in MessagePack, each with its texts once.

use std::io;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use wco_ledger::rows::{Amount, Day};
use wco_ledger::{Currency, Line};
use wco_report::{ExpectedFlows, FlowList, FlowOrigin};

use crate::blob::Blob;
use crate::part::{self, Part};

/// A batch that has not changed since the last run is not stored again.
const BATCH_RECORDS: usize = 2048;

#[derive(Serialize, Deserialize)]
struct Batch(Vec<String>, Vec<Row>);

/// A place in its batch's texts.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Text(u32);

/// In the order of the fields of [`ExpectedFlows`]. A new column goes last, with a default.
#[derive(Serialize, Deserialize)]
struct Row(Line, Text, Option<Origin>, Text, Option<Day>, Option<String>, Vec<(Day, Amount)>);

/// Likewise, of [`FlowOrigin`].
#[derive(Serialize, Deserialize)]
struct Origin(Text, u32, Currency, Option<String>, Option<Text>, Option<Text>, Option<Day>, Option<Amount>);

pub fn pack(list: &dyn FlowList) -> io::Result<Blob<'static>> {
    let part = |first: usize| {
        let batch =
            Batch::of((first..list.count().min(first + BATCH_RECORDS)).filter_map(|at| list.record(at)));
        Part::compressed(&rmp_serde::to_vec(&batch).map_err(io::Error::other)?, &mut part::compressor()?)
    };
    let parts = (0..list.count()).into_par_iter().step_by(BATCH_RECORDS).map(part);
    parts.collect::<io::Result<_>>().map(Blob::of_parts)
}

pub fn unpack(mut bytes: &[u8]) -> io::Result<Vec<ExpectedFlows>> {
    // A run that an earlier version stored holds a JSON list.
    if bytes.starts_with(b"[") {
        return Ok(serde_json::from_slice(bytes)?);
    }
    let mut all = Vec::new();
    while !bytes.is_empty() {
        let Batch(texts, rows) = rmp_serde::from_read(&mut bytes).map_err(io::Error::other)?;
        all.extend(rows.into_iter().map(|row| row.record(&texts)));
    }
    Ok(all)
}

impl Batch {
    fn of(records: impl Iterator<Item = ExpectedFlows>) -> Batch {
        let (mut texts, mut places) = (Vec::new(), HashMap::default());
        let mut text = |text: String| {
            *places.entry(text).or_insert_with_key(|new| {
                texts.push(new.clone());
                Text(texts.len() as u32 - 1)
            })
        };
        // Naming every field makes a new one an error here, so that it cannot go unstored.
        let row = |ExpectedFlows { line, name, origin, basis, expected_on, category, flows }| {
            let origin =
                origin.map(|FlowOrigin { file, line, currency, number, entity, account, due, open }| {
                    let (entity, account) = (entity.map(&mut text), account.map(&mut text));
                    Origin(
                        text(file),
                        line,
                        currency,
                        number,
                        entity,
                        account,
                        due.map(Day::from),
                        open.map(Amount),
                    )
                });
            let flows = flows.into_iter().map(|(date, amount)| (date.into(), Amount(amount))).collect();
            Row(line, text(name), origin, text(basis), expected_on.map(Day::from), category, flows)
        };
        let rows = records.map(row).collect();
        Batch(texts, rows)
    }
}

impl Row {
    fn record(self, texts: &[String]) -> ExpectedFlows {
        let text = |Text(at)| texts.get(at as usize).cloned().unwrap_or_default();
        let Row(line, name, origin, basis, expected_on, category, flows) = self;
        ExpectedFlows {
            line,
            name: text(name),
            origin: origin.map(|Origin(file, line, currency, number, entity, account, due, open)| {
                FlowOrigin {
                    file: text(file),
                    line,
                    currency,
                    number,
                    entity: entity.map(text),
                    account: account.map(text),
                    due: due.map(Day::into),
                    open: open.map(|it| it.0),
                }
            }),
            basis: text(basis),
            expected_on: expected_on.map(Day::into),
            category,
            flows: flows.into_iter().map(|(day, amount)| (day.into(), amount.0)).collect(),
        }
    }
}
