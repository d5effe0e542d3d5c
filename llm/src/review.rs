//! Decides whether a reply can be used, and words the request to repair one that cannot.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::schema::Validator;
use crate::text::one_line;
use crate::{MAX_REQUEST_CHARS, Model, Request};

const MAX_SCHEMA_FAULTS: usize = 5;
const FULL_REASON_CHARS: usize = 2_000;
const SHORT_REASON_CHARS: usize = 200;

/// A reply that cannot be used.
pub(crate) struct Flaw<T> {
    pub text: String,
    pub reason: String,
    /// Present if the reply fits the schema and only the caller's check refused it.
    pub parsed: Option<T>,
}

pub(crate) fn review<T: DeserializeOwned>(
    text: &str,
    schema: &Validator,
    check: impl Fn(&T) -> Result<(), String>,
) -> Result<T, Flaw<T>> {
    let flaw = |reason, parsed| Flaw { text: text.to_owned(), reason, parsed };
    let parsed = parse(text, schema).map_err(|reason| flaw(reason, None))?;
    match check(&parsed) {
        Ok(()) => Ok(parsed),
        Err(reason) => Err(flaw(reason, Some(parsed))),
    }
}

fn parse<T: DeserializeOwned>(text: &str, schema: &Validator) -> Result<T, String> {
    let value: Value = serde_json::from_str(text)
        .or_else(|error| fenced(text).map_or(Err(error), serde_json::from_str))
        .map_err(|error| format!("It is not JSON: {error}."))?;
    let mut faults = schema.faults(&value);
    faults.truncate(MAX_SCHEMA_FAULTS);
    if !faults.is_empty() {
        return Err(format!("It does not fit the schema: {}.", faults.join("; ")));
    }
    serde_json::from_value(value).map_err(|error| format!("It does not fit the schema: {error}."))
}

/// The inside of a Markdown code fence, without its language tag.
fn fenced(text: &str) -> Option<&str> {
    let (inside, _) = text.split_once("```")?.1.rsplit_once("```")?;
    Some(inside.trim_start_matches(char::is_alphabetic))
}

/// The request again, with as much about the flaw as the size limit leaves room for.
pub(crate) fn repair<T>(model: &dyn Model, request: &Request, flaw: &Flaw<T>) -> Option<Request> {
    let quote = format!("Your last reply was:\n{}\n\n", flaw.text);
    [(quote.as_str(), FULL_REASON_CHARS), ("", FULL_REASON_CHARS), ("", SHORT_REASON_CHARS)]
        .into_iter()
        .map(|(quote, reason_chars)| {
            let reason = one_line(&flaw.reason, reason_chars);
            let user = format!(
                "{}\n\n{quote}Your last reply could not be used. {reason}\nSend the whole reply again, corrected, as JSON only.",
                request.user
            );
            Request { user, ..request.clone() }
        })
        .find(|repair| model.outgoing(repair).chars() <= MAX_REQUEST_CHARS)
}
