//! Brings the many spellings of payment terms to a few standard words.

use std::sync::LazyLock;

use regex::Regex;

/// Each standard word with the phrases that mean it, applied in this order. An empty word drops them.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("", &["the", "days", "day", "d", "tage", "tagen", "jours", "j"]),
    ("rog", &["receipt of goods"]),
    ("0", &["on receipt", "upon receipt", "immediate", "immediately", "now", "sofort"]),
    ("0", &["cod", "cash on delivery"]),
    // Payment before delivery: by the time there is an invoice, it is due.
    ("0", &["cia", "cwo", "pia", "cbs", "vorkasse", "prepaid"]),
    ("0", &["cash in advance", "payment in advance", "cash with order"]),
    ("", &["due", "payment", "within", "in", "skonto", "discount"]),
    ("eofm", &["end of following month", "end of next month", "monthly account"]),
    ("eom", &["end of month", "month end", "fin de mois", "fdm", "cm"]),
    ("th", &["st", "nd", "rd"]),
    ("prox", &["mfi", "proximo", "of following month", "of next month"]),
    ("prox", &["th prox"]),
    ("month", &["months", "m"]),
    ("net", &["netto", "nt", "n"]),
    ("net", &["net /", "/ net"]),
    ("%", &["% /"]),
    ("+", &["plus"]),
    ("after", &["from"]),
];

static DECIMAL_COMMA: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(^|\s)(\d),(\d)").ok());
static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\d*\.?\d+|\p{L}+|[^\s,.;:()_-]").ok());

/// Lower-case words, numbers and signs with a space between: `2/10, N30` is `2 / 10 net 30`.
pub fn standard(text: &str) -> String {
    let (Some(decimal_comma), Some(word)) = (&*DECIMAL_COMMA, &*WORD) else { return String::new() };
    let lower = text.to_lowercase();
    let pointed = decimal_comma.replace_all(&lower, "$1$2.$3");
    let mut words: Vec<&str> = word.find_iter(&pointed).map(|found| found.as_str()).collect();
    for (standard, phrases) in SYNONYMS {
        for phrase in *phrases {
            replace(&mut words, phrase, standard);
        }
        words.retain(|word| !word.is_empty());
    }
    words.join(" ")
}

fn replace<'a>(words: &mut Vec<&'a str>, phrase: &str, standard: &'a str) {
    let length = phrase.split(' ').count();
    let mut at = 0;
    while let Some(window) = words.get(at..at + length) {
        if window.iter().copied().eq(phrase.split(' ')) {
            words.splice(at..at + length, [standard]);
        }
        at += 1;
    }
}
