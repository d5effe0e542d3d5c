//! The layer between the queries and a database.

use std::borrow::Cow;

use async_trait::async_trait;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wco_ledger::{CompanyId, Date, Money};
use wco_report::{RunId, UserName, Version};

use crate::Problem;

#[async_trait]
pub trait Database: Send + Sync {
    /// Runs them in order, in one transaction.
    async fn write(&self, statements: Vec<Statement>) -> Result<(), Problem>;

    async fn query(&self, statement: Statement) -> Result<Vec<Row>, Problem>;

    /// A statement that writes, and gives the rows that it names with `RETURNING`.
    async fn change(&self, statement: Statement) -> Result<Vec<Row>, Problem>;

    /// Whether each of these queries gives any row, in one trip.
    async fn exist(&self, queries: Vec<Statement>) -> Result<Vec<bool>, Problem>;
}

pub struct Statement {
    /// Made only of compiled text, so that nobody's words can become SQL. Its placeholders are `$1`, `$2`, ….
    pub sql: Cow<'static, str>,
    pub values: Vec<Value>,
}

/// A statement and the values of its placeholders.
macro_rules! sql {
    ($sql:literal $(, $value:expr)* $(,)?) => {
        $crate::database::Statement { sql: $sql.into(), values: vec![$($value.into()),*] }
    };
}
pub(crate) use sql;

/// A value of one of the column types that every database has.
#[derive(Debug, PartialEq)]
pub enum Value {
    Null,
    Flag(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    /// Shared, since a large run's are too many to copy.
    Bytes(std::sync::Arc<Vec<u8>>),
}

impl Value {
    /// A state, a currency or the like, spelled as it is in the report.
    pub fn word(word: impl Serialize) -> Result<Value, Problem> {
        let json = serde_json::to_value(word);
        json.and_then(serde_json::from_value).map(Value::Text).map_err(Problem::failed)
    }

    /// A whole record, as JSON.
    pub fn record(record: &(impl Serialize + ?Sized)) -> Result<Value, Problem> {
        serde_json::to_string(record).map(Value::Text).map_err(Problem::failed)
    }
}

macro_rules! values_from {
    ($($from:ty: $convert:expr,)*) => {
        $(impl From<$from> for Value {
            fn from(value: $from) -> Value {
                $convert(value)
            }
        })*
    };
}

values_from! {
    bool: Value::Flag,
    f64: Value::Real,
    String: Value::Text,
    Vec<u8>: |bytes: Vec<u8>| Value::Bytes(bytes.into()),
    std::sync::Arc<Vec<u8>>: Value::Bytes,
    u8: |mark| Value::Integer(i64::from(mark)),
    // Bit for bit, so that even an absurd count from a provider reads back.
    u64: |count: u64| Value::Integer(count.cast_signed()),
    usize: |count| Value::Integer(i64::try_from(count).unwrap_or(i64::MAX)),
    &str: text,
    &String: text,
    &CompanyId: text,
    &UserName: text,
    u32: |count| Value::Integer(i64::from(count)),
    RunId: text,
    Version: |version: Version| Value::Integer(version.0.into()),
    Date: text,
    Money: text,
    Timestamp: |instant| Value::Text(format!("{instant:.9}")),
}

fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, Into::into)
    }
}

/// Gives up its columns from left to right.
pub struct Row(std::vec::IntoIter<Value>);

impl Row {
    pub fn new(values: Vec<Value>) -> Row {
        Row(values.into_iter())
    }

    /// The next column, as whatever the report's JSON would read it as.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, Problem> {
        let json = match self.0.next() {
            Some(Value::Null) => serde_json::Value::Null,
            Some(Value::Flag(flag)) => flag.into(),
            Some(Value::Integer(integer)) => integer.cast_unsigned().into(),
            Some(Value::Real(real)) => real.into(),
            Some(Value::Text(text)) => text.into(),
            Some(Value::Bytes(_)) | None => return Err(wrong_type()),
        };
        serde_json::from_value(json).map_err(Problem::damaged)
    }

    pub fn take_record<T: DeserializeOwned>(&mut self) -> Result<T, Problem> {
        serde_json::from_str(&self.take::<String>()?).map_err(Problem::damaged)
    }

    pub fn into_rest(self) -> Vec<Value> {
        self.0.collect()
    }

    pub fn take_bytes(&mut self) -> Result<Vec<u8>, Problem> {
        match self.0.next() {
            Some(Value::Bytes(bytes)) => Ok(std::sync::Arc::unwrap_or_clone(bytes)),
            _ => Err(wrong_type()),
        }
    }
}

fn wrong_type() -> Problem {
    Problem::damaged("a column holds the wrong type of value")
}
