//! Reads a `tracing` span's fields as OpenInference attributes.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tracing::field::{Field, Visit};
use wco_report::{Attribute, SpanKind};

#[derive(Default)]
pub(crate) struct Fields {
    pub kind: Option<SpanKind>,
    pub title: Option<String>,
    pub fault: Option<String>,
    pub attributes: BTreeMap<String, Attribute>,
}

#[derive(Deserialize)]
struct Document {
    id: Value,
    content: String,
    score: Option<f64>,
}

impl Fields {
    pub fn of_kind(kind: SpanKind) -> Fields {
        Fields { kind: Some(kind), ..Fields::default() }
    }

    fn set(&mut self, field: &Field, value: Attribute) {
        let name = match field.name() {
            "agent" => "agent.name".to_owned(),
            name @ ("input" | "output") => format!("{name}.value"),
            name if name.starts_with("llm.") => name.to_owned(),
            name => format!("metadata.{name}"),
        };
        self.attributes.insert(name, value);
    }

    fn set_documents(&mut self, documents: Vec<Document>) {
        self.attributes.retain(|name, _| !name.starts_with("retrieval.documents."));
        for (index, Document { id, content, score }) in documents.into_iter().enumerate() {
            let name = |part| format!("retrieval.documents.{index}.document.{part}");
            let id = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
            self.attributes.insert(name("id"), Attribute::Text(id));
            self.attributes.insert(name("content"), Attribute::Text(content));
            self.attributes.extend(score.map(|score| (name("score"), Attribute::Real(score))));
        }
    }
}

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, text: &str) {
        match field.name() {
            "kind" => self.kind = SpanKind::ALL.into_iter().find(|kind| kind.key() == text),
            "title" => self.title = Some(text.to_owned()),
            "fault" => self.fault = (!text.is_empty()).then(|| text.to_owned()),
            "documents" => match serde_json::from_str(text) {
                Ok(documents) => self.set_documents(documents),
                Err(_) => self.fault = Some("Its documents could not be recorded.".to_owned()),
            },
            name @ ("input" | "output") => {
                let is_json =
                    text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
                let mime_type = if is_json { "application/json" } else { "text/plain" };
                self.attributes.insert(format!("{name}.mime_type"), Attribute::Text(mime_type.to_owned()));
                self.set(field, Attribute::Text(text.to_owned()));
            }
            _ => self.set(field, Attribute::Text(text.to_owned())),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.set(field, Attribute::Flag(value));
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.set(field, Attribute::Integer(value));
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.record_i64(field, i64::try_from(value).unwrap_or(i64::MAX));
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        // A trace is stored as JSON, which has no NaN or infinity.
        if value.is_finite() {
            self.set(field, Attribute::Real(value));
        } else {
            self.record_debug(field, &value);
        }
    }
}
