//! A part of a long list.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_orchestrator::Fault;

use super::failure::{Failure, Reply};

const USUAL: usize = 50;
const MOST: usize = 1000;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// How many to pass over.
    offset: Option<u32>,
    /// From 1 to 1000; by default 50.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PageOf{T}")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `offset` of the next page, if there is one.
    pub next: Option<usize>,
}

impl Paging {
    pub fn offset(self) -> usize {
        self.offset.unwrap_or(0) as usize
    }

    pub fn limit(self) -> Result<usize, Failure> {
        let limit = Some(self.limit.unwrap_or(USUAL)).filter(|limit| (1..=MOST).contains(limit));
        limit.ok_or_else(|| Failure::new(Fault::Invalid, format!("`limit` is from 1 to {MOST}.")))
    }

    /// How many to fetch from the start, to fill the page and know whether another follows.
    pub fn reach(self) -> Result<usize, Failure> {
        Ok(self.offset() + self.limit()? + 1)
    }

    pub fn of<T>(self, all: impl IntoIterator<Item = T>) -> Reply<Page<T>> {
        let (limit, mut rest) = (self.limit()?, all.into_iter().skip(self.offset()));
        let items = rest.by_ref().take(limit).collect();
        Ok(Json(Page { items, next: rest.next().map(|_| self.offset() + limit) }))
    }
}
