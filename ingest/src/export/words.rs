//! Labels, compared whatever their case, spacing and punctuation.

/// Before a total's subject, or in place of one. The longer come first.
const TOTALS: [&str; 16] = [
    "total for",
    "totals for",
    "subtotal for",
    "grand totals",
    "grand total",
    "report total",
    "sub total",
    "subtotal",
    "totals",
    "total",
    "gesamtsumme",
    "gesamtergebnis",
    "zwischensumme",
    "gesamt",
    "summe",
    "sum",
];

const SHORT_FORMS: [(&str, &str); 19] = [
    ("amt", "amount"),
    ("bal", "balance"),
    ("cust", "customer"),
    ("doc", "document"),
    ("dt", "date"),
    ("inv", "invoice"),
    ("no", "number"),
    ("nbr", "number"),
    ("nr", "number"),
    ("num", "number"),
    ("orig", "original"),
    ("os", "outstanding"),
    ("pmt", "payment"),
    ("qty", "quantity"),
    ("ref", "reference"),
    ("supp", "supplier"),
    ("trans", "transaction"),
    ("txn", "transaction"),
    ("vend", "vendor"),
];

pub fn folded(text: &str) -> String {
    let mut folded = text.to_lowercase();
    folded.retain(|it| it.is_alphanumeric() || matches!(it, '$' | '%' | '<' | '>'));
    folded
}

fn is_gap(character: char) -> bool {
    !character.is_alphanumeric()
}

/// What follows `words`, if `text` starts with them whole.
pub fn after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let mut rest = text;
    for word in words.split(is_gap).filter(|word| !word.is_empty()) {
        let text = rest.trim_start_matches(is_gap);
        let (first, more) = text.split_at(text.find(is_gap).unwrap_or(text.len()));
        let is_same = match first.is_ascii() && word.is_ascii() {
            true => first.eq_ignore_ascii_case(word),
            false => first.to_lowercase() == word.to_lowercase(),
        };
        rest = is_same.then_some(more)?;
    }
    (rest.len() < text.len()).then(|| rest.trim_start_matches([' ', ':', '-', '–', '.', '\u{a0}']).trim_end())
}

pub fn starts_with_any(text: &str, list: &[String]) -> bool {
    !text.is_empty() && list.iter().any(|words| after(text, words).is_some())
}

pub fn is_any(text: &str, list: &[String]) -> bool {
    !text.is_empty() && list.iter().any(|words| after(text, words) == Some(""))
}

/// Capitals part words too, as in `SalesInvoices`.
fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.chars().take(300) {
        spaced.extend((character.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(character);
    }
    spaced
}

/// Whether `text` has these words whole.
pub fn holds(text: &str, words: &str) -> bool {
    let spaced = spaced(text);
    let starts = spaced.match_indices(is_gap).map(|(at, _)| at).chain([0]);
    starts.into_iter().any(|at| after(&spaced[at..], words).is_some())
}

/// In lower case, with short forms spelt out.
pub fn words_of(text: &str) -> Vec<String> {
    let text =
        spaced(text).to_lowercase().replace('#', " number ").replace('%', " percent ").replace("o/s", "os");
    let in_full = |word: &str| {
        SHORT_FORMS.iter().find(|(short, _)| *short == word).map_or(word, |(_, full)| *full).to_owned()
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(in_full).collect()
}

/// Whether it has one of these words, which spaces divide.
pub fn has_word(text: &str, list: &str) -> bool {
    words_of(text).iter().any(|word| list.split_whitespace().any(|listed| listed == word))
}

/// The same for `Inv. Dt`, `Invoice date` and `Date of invoice`.
pub fn gist(heading: &str) -> String {
    let mut words = words_of(heading);
    words.retain(|word| !["of", "the", "utc"].contains(&word.as_str()));
    words.sort();
    words.join(" ")
}

/// What a total's label says that it is the total of, which may be nothing.
pub fn total_of(label: &str) -> Option<&str> {
    let at_end = || {
        label
            .rsplit_once(' ')
            .filter(|(_, last)| ["total", "ergebnis"].contains(&folded(last).as_str()))
            .map(|(rest, _)| rest.trim())
    };
    let starred = || label.starts_with('*').then(|| label.trim_start_matches(['*', ' ']));
    starred().or_else(|| TOTALS.iter().find_map(|words| after(label, words))).or_else(at_end)
}

/// Such as `Current` or `31 - 60 days past due`, which is no party.
pub fn is_bucket(label: &str) -> bool {
    let known = [
        "current", "day", "days", "past", "due", "or", "more", "over", "overdue", "not", "yet", "older",
        "to", "month", "months", "and", "above",
    ];
    let words = || label.split(is_gap).filter(|word| !word.is_empty());
    let is_known = |word: &str| {
        (word.len() <= 3 && word.bytes().all(|it| it.is_ascii_digit()))
            || known.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    words().all(is_known) && !label.bytes().all(|it| it.is_ascii_digit())
}
