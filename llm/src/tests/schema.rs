use serde_json::json;

use crate::Schema;

#[test]
fn objects_are_closed_and_keep_their_order() {
    let schema = Schema::object([
        ("why", Schema::text("The reason")),
        (
            "picks",
            Schema::list(Schema::any_of(vec![Schema::choice(["b", "a", "b"]), Schema::integer(1, 3)]), 1, 2),
        ),
    ]);
    let expected = json!({
        "type": "object",
        "properties": {
            "why": {"type": "string", "description": "The reason"},
            "picks": {
                "type": "array",
                "items": {"anyOf": [
                    {"type": "string", "enum": ["b", "a"]},
                    {"type": "integer", "minimum": 1, "maximum": 3},
                ]},
                "minItems": 1,
                "maxItems": 2,
            },
        },
        "required": ["why", "picks"],
        "additionalProperties": false,
    });
    assert_eq!(schema.json().to_string(), expected.to_string());
}

#[test]
fn an_empty_choice_is_left_out_where_it_can_be() {
    let empty = || Schema::object([("id", Schema::choice(Vec::<String>::new()))]);
    let cases = [
        (Schema::any_of(vec![empty(), Schema::text("")]), Some(json!({"anyOf": [{"type": "string"}]}))),
        (
            Schema::list(empty(), 0, 3),
            Some(json!({"type": "array", "items": {"type": "string"}, "minItems": 0, "maxItems": 0})),
        ),
        (empty(), None),
        (Schema::any_of(vec![empty()]), None),
        (Schema::list(empty(), 1, 3), None),
    ];
    for (schema, expected) in cases {
        assert_eq!(schema.is_satisfiable().then(|| schema.json().clone()), expected);
    }
}
