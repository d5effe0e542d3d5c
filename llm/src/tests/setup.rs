//! Settings as people type them. Nothing here is sent.

use super::{KEY, endpoint, request};
use crate::*;

fn url_or_error(model: Result<impl Model, SetupError>) -> String {
    model.map_or_else(|error| error.to_string(), |model| model.outgoing(&request("")).url)
}

#[test]
fn urls_and_model_ids_are_checked() {
    let gemini = |id, url| url_or_error(Gemini::new(id, &endpoint(url)));
    let openai = |id, url| url_or_error(OpenAi::new(id, &endpoint(url)));
    let cases = [
        (gemini("g-1.5", "http://a.test"), "http://a.test/v1beta/models/g-1.5:generateContent"),
        (
            gemini("models/g", " https://a.test/proxy/ "),
            "https://a.test/proxy/v1beta/models/g:generateContent",
        ),
        (gemini("g", "https://a.test/v1beta/"), "ends in /v1beta"),
        (gemini("../g", "https://a.test"), "not a model id"),
        (gemini("Gemini Flash", "https://a.test"), "not a model id"),
        (gemini("", "https://a.test"), "not a model id"),
        (gemini("g", ""), "not a web address"),
        (gemini("g", "https://a.test/?key=secret-7f3a"), "give any key as the API key"),
        (openai("org/m:8b", "http://localhost:11434/v1/"), "http://localhost:11434/v1/chat/completions"),
        (openai("m", "localhost:11434/v1"), "not a web address"),
        (openai("m", "https://me:secret-7f3a@a.test/v1"), "give any key as the API key"),
        (openai("m", "https://a.test/v1/chat/completions"), "ends in /chat/completions"),
        (openai(" ", "https://a.test/v1"), "not a model id"),
    ];
    for (found, expected) in cases {
        assert!(found.contains(expected) && !found.contains(KEY), "{found}");
    }
}

#[test]
fn keys_are_checked_and_optional() {
    let cases = [
        (None, true),
        (Some(" abc\r\n"), true),
        (Some(""), false),
        (Some("a b"), false),
        (Some("“abc”"), false),
    ];
    for (key, accepted) in cases {
        let endpoint =
            Endpoint { base_url: None, key: key.map(|key| ApiKey::new(key.into())), ..endpoint("") };
        let expected = (!accepted).then_some(SetupError::Key);
        assert_eq!(Gemini::new(Gemini::ADVISER, &endpoint).err(), expected, "{key:?}");
        assert_eq!(OpenAi::new("m", &endpoint).err(), expected, "{key:?}");
    }
}

#[test]
fn the_key_is_never_printed() {
    let endpoint = endpoint("https://a.test");
    let (gemini, openai) = (Gemini::new("g", &endpoint).unwrap(), OpenAi::new("m", &endpoint).unwrap());
    let outgoing = (gemini.outgoing(&request("")), openai.outgoing(&request("")));
    assert!(!format!("{endpoint:?} {gemini:?} {openai:?} {outgoing:?}").contains(KEY));
}

#[test]
fn the_output_cap_has_the_name_that_the_server_heeds() {
    for (url, field, cap) in
        [(OpenAi::BASE_URL, "max_completion_tokens", 8192), ("http://localhost:11434/v1", "max_tokens", 2048)]
    {
        assert_eq!(OpenAi::new("m", &endpoint(url)).unwrap().outgoing(&request("")).body[field], cap);
    }
}
