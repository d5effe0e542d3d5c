//! What cannot be done says where, what and what to do, and stores nothing.

use serde_json::json;

use crate::user::{User, assert_holds};

/// Files to change, arguments, exit status and words.
type Case<'a> = (&'a [(&'a str, &'a str)], &'a [&'a str], i32, &'a [&'a str]);

#[test]
fn each_refusal_has_its_status_and_its_words() {
    let bad_rows = "invoice,customer,issued,due,amount\n1,Alder,2026-13-45,2026-04-15,100\n2,Alder,2026-03-16,2026-04-15,many\n";
    let cases: [Case; 10] = [
        (
            &[("receivables.csv", bad_rows)],
            &["analyze", "books"],
            1,
            &["receivables.csv", "line 2", "issued", "2026-13-45", "line 3", "many", "--skip-bad-rows"],
        ),
        (&[], &["analyze", "nowhere"], 1, &["nowhere"]),
        (&[], &["analyze", "books", "--as-of", "31/03/2026"], 2, &["--as-of"]),
        (&[], &["analyze", "books", "--llm", "oracle"], 2, &["none, gemini or openai"]),
        (&[], &["analyze", "books", "--llm", "gemini"], 1, &["GEMINI_API_KEY", "--llm none"]),
        (&[], &["analyze", "books", "--show-prompts"], 1, &["--llm gemini"]),
        (&[], &["analyze", "books", "--out", "books/accounts.csv"], 1, &["accounts.csv", "--out"]),
        (&[], &["demo", "--export", "books"], 1, &["already exists"]),
        (&[], &["runs", "show", "abc123"], 1, &["abc123", "wco runs list"]),
        (&[], &["runs", "list", "--company", "Elm"], 1, &["Elm", "no runs yet"]),
    ];
    for (files, args, status, words) in cases {
        let user = User::with_books(files);
        let done = user.run(&[args, &["--json"]].concat());
        assert_eq!((done.status, done.out.as_str()), (Some(status), ""), "{args:?}: {}", done.err);
        assert_holds(&done.err, words);
        assert_eq!(user.json(&["runs", "list"]), json!([]), "{args:?}");
    }
}
