//! `wco demo`

use serde_json::json;

use crate::user::{User, assert_adds_up, each};

#[test]
fn the_roadmap_fixes_the_squeeze_and_the_exported_books_give_the_same_figures() {
    let user = User::with_books(&[]);
    let demo = user.json(&["demo", "--export", "example"]);
    assert_adds_up(&demo);
    assert!(each(&demo["forecast"]["risk_weeks"]).count() > 0);
    assert_eq!((&demo["roadmap"]["risk_weeks"], &demo["demo"]), (&json!([]), &json!(true)));
    assert!(each(&demo["findings"]).all(|finding| finding["level"] == "info"), "{}", demo["findings"]);

    let exported = user.json(&["analyze", "example"]);
    for section in ["ccc", "receivables", "payables", "inventory", "facility", "forecast"] {
        assert_eq!(demo[section], exported[section], "{section}");
    }
}
