//! How the values that are written as text are described to programs.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Currency, Date, Money};

macro_rules! written_as_text {
    ($($name:ident: $key:literal = $rule:literal,)*) => {
        $(impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", $key: $rule})
            }
        })*
    };
}

written_as_text! {
    Money: "pattern" = r"^-?\d+(\.\d+)?$",
    Date: "format" = "date",
    Currency: "pattern" = "^[A-Z]{3}$",
}
