//! The table of routes as an OpenAPI 3.1 document.

use std::sync::LazyLock;

use axum::Json;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::failure::ErrorBody;
use super::guard::CSRF_HEADER;
use super::route::{Access, Content, Route};
use super::routes;

pub async fn document() -> Json<&'static Value> {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(describe);
    Json(&DOCUMENT)
}

fn describe() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let (mut schemas, mut paths) = (settings.into_generator(), json!({}));
    for route in routes::all() {
        paths[route.path][route.method] = operation(&route, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "wco", "version": env!("CARGO_PKG_VERSION"), "description": "Money is a decimal in a string. `x-access` is the least role that a route needs."},
        "security": [{"token": []}, {"session": [], "csrf": []}],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "session": {"type": "apiKey", "in": "cookie", "name": "wco_session"},
                "csrf": {"type": "apiKey", "in": "header", "name": CSRF_HEADER},
            },
        },
    })
}

fn operation(route: &Route, schemas: &mut SchemaGenerator) -> Value {
    let in_path = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<_> = in_path
        .map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}))
        .collect();
    for query in route.query.iter().map(|describe| describe(schemas).to_value()) {
        let fields = query["properties"].as_object().into_iter().flatten();
        parameters
            .extend(fields.map(|(name, schema)| json!({"name": name, "in": "query", "schema": schema})));
    }
    let access = match route.access {
        Access::Open => "open",
        Access::From(role) => role.key(),
        Access::Owner => "owner",
    };
    let error = content(Content::Json(SchemaGenerator::subschema_for::<ErrorBody>), schemas);
    let mut operation = json!({
        "summary": route.summary,
        "tags": [route.path.strip_prefix("/api/").and_then(|rest| rest.split(['/', '.']).next()).unwrap_or("pages")],
        "x-access": access,
        "parameters": parameters,
        "responses": {"default": {"description": "An error", "content": error}},
    });
    match content(route.response, schemas) {
        Some(content) => operation["responses"]["200"] = json!({"description": "Done", "content": content}),
        None => operation["responses"]["204"] = json!({"description": "Done"}),
    }
    if let Some(content) = content(route.request, schemas) {
        operation["requestBody"] = json!({"required": true, "content": content});
    }
    if route.access == Access::Open {
        operation["security"] = json!([]);
    }
    operation
}

fn content(content: Content, schemas: &mut SchemaGenerator) -> Option<Value> {
    match content {
        Content::None => None,
        Content::Json(describe) => Some(json!({"application/json": {"schema": describe(schemas)}})),
        Content::Other(media) => Some(json!({media: {}})),
    }
}
