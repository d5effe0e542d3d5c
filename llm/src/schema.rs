//! The shape that a reply must take.

use serde_json::{Map, Value, json};

/// A JSON Schema made only of keywords that both Gemini and OpenAI's strict mode accept.
///
/// OpenAI also wants the outermost schema to be an [`object`](Schema::object).
///
/// Choices come from data and may be empty. Providers refuse an empty `enum`, so an `any_of` drops
/// such an option and an optional list of it must be empty. Anywhere else, the request is not sent.
#[derive(Clone, Debug)]
pub struct Schema {
    json: Value,
    satisfiable: bool,
}

impl Schema {
    pub fn text(description: &str) -> Schema {
        Schema { json: json!({"type": "string"}), satisfiable: true }.described(description)
    }

    /// One of the given strings.
    pub fn choice(options: impl IntoIterator<Item = impl Into<String>>) -> Schema {
        let mut distinct = Vec::<String>::new();
        for option in options.into_iter().map(Into::into) {
            if !distinct.contains(&option) {
                distinct.push(option);
            }
        }
        Schema { satisfiable: !distinct.is_empty(), json: json!({"type": "string", "enum": distinct}) }
    }

    /// A whole number from `min` to `max`, both included.
    pub fn integer(min: i64, max: i64) -> Schema {
        Schema { json: json!({"type": "integer", "minimum": min, "maximum": max}), satisfiable: min <= max }
    }

    /// From `min` to `max` items, both included.
    pub fn list(item: Schema, min: usize, max: usize) -> Schema {
        let (item, max) = if item.satisfiable { (item, max) } else { (Schema::text(""), 0) };
        Schema {
            json: json!({"type": "array", "items": item.json, "minItems": min, "maxItems": max}),
            satisfiable: min <= max,
        }
    }

    /// Exactly these fields. A model writes them in this order, so put reasons before verdicts.
    pub fn object(fields: impl IntoIterator<Item = (impl Into<String>, Schema)>) -> Schema {
        let mut properties = Map::new();
        let mut satisfiable = true;
        for (name, field) in fields {
            satisfiable &= field.satisfiable;
            properties.insert(name.into(), field.json);
        }
        let required: Vec<&String> = properties.keys().collect();
        let json = json!({
            "type": "object", "properties": properties, "required": required, "additionalProperties": false,
        });
        Schema { json, satisfiable }
    }

    pub fn any_of(options: Vec<Schema>) -> Schema {
        let options: Vec<Value> =
            options.into_iter().filter(|option| option.satisfiable).map(|option| option.json).collect();
        Schema { satisfiable: !options.is_empty(), json: json!({"anyOf": options}) }
    }

    pub fn described(mut self, description: &str) -> Schema {
        if !description.is_empty() {
            self.json["description"] = description.into();
        }
        self
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    pub(crate) fn is_satisfiable(&self) -> bool {
        self.satisfiable
    }
}

/// A schema, compiled for checking replies.
pub(crate) struct Validator {
    schemas: boon::Schemas,
    root: boon::SchemaIndex,
}

impl Validator {
    pub fn of(schema: &Schema) -> Result<Validator, String> {
        const NAME: &str = "urn:wco:reply";
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource(NAME, schema.json.clone()).map_err(|error| error.to_string())?;
        let root = compiler.compile(NAME, &mut schemas).map_err(|error| error.to_string())?;
        Ok(Validator { schemas, root })
    }

    /// Where a reply does not fit, and why. Empty if it fits.
    pub fn faults(&self, reply: &Value) -> Vec<String> {
        fn innermost(error: &boon::ValidationError<'_, '_>) -> Vec<String> {
            // Each option of an `anyOf` fails in its own way, and those ways would mislead.
            if error.causes.is_empty() || matches!(error.kind, boon::ErrorKind::AnyOf) {
                return vec![format!("at #{}, {}", error.instance_location, error.kind)];
            }
            error.causes.iter().flat_map(innermost).collect()
        }
        self.schemas.validate(reply, self.root).err().iter().flat_map(innermost).collect()
    }
}
