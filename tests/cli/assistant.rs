//! `wco mcp`, spoken to line by line.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::user::{COMPANY, User, assert_holds, column, each};

#[test]
fn every_tool_only_reads_and_only_its_own_company() {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    user.write("books/company.toml", &COMPANY.replace("Example Mfg", "Other Mfg"));
    let (theirs, runs) = (user.analyzes(&[])["run"].take(), user.json(&["runs", "list"]));
    let mut command = user.command(&["mcp", "--company", "Example Mfg"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |method: &str, params: Value| {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            .unwrap();
        let result = serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take();
        if method == "initialize" {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        }
        result
    };
    ask(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}),
    );
    let tools = ask("tools/list", json!({}))["tools"].take();
    assert!(each(&tools).all(|it| it["annotations"]["readOnlyHint"] == true));
    let cases = [
        ("runs", json!({}), false, "Example Mfg"),
        ("cycle", json!({}), false, r#""dso":60.0"#),
        ("cycle", json!({"run": theirs}), true, "no such run"),
        ("forecast", json!({}), false, r#""opening_cash":"250000.00""#),
        ("roadmap", json!({}), false, "Alder Tools"),
        (
            "party_or_item",
            json!({"kind": "customer", "name": "birch marine"}),
            false,
            r#""open":"110000.00""#,
        ),
        ("party_or_item", json!({"kind": "item", "name": "BOLT-9"}), false, "reorder_point"),
        (
            "party_or_item",
            json!({"kind": "supplier", "name": "Birch Marine"}),
            true,
            "no supplier of that name",
        ),
        ("explain", json!({"figure": "ccc.dso"}), false, "R1"),
        (
            "what_if",
            json!({"changes": [{"kind": "one_off", "name": "Fine", "amount": -5, "date": "2026-04-02"}]}),
            false,
            "Fine",
        ),
        ("what_if", json!({"changes": [{"kind": "sales"}]}), true, "percent"),
        ("question", json!({"question": {"ask": "cash"}}), false, "Cash is $250,000"),
        ("scores", json!({}), false, r#""scores":[]"#),
        ("trace", json!({}), false, "read the books"),
    ];
    assert!(column(&tools, "name").iter().all(|name| cases.iter().any(|it| it.0 == *name)));
    for (name, arguments, is_error, words) in cases {
        let result = ask("tools/call", json!({"name": name, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_holds(text, &[words]);
        assert!(result["isError"] == is_error && !text.contains("Other Mfg"), "{name}: {text}");
    }
    drop(input);
    assert!(server.wait().unwrap().success() && user.json(&["runs", "list"]) == runs);
}
