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

pub fn folded(text: &str) -> String {
    text.chars()
        .filter(|it| it.is_alphanumeric() || "$%<>".contains(*it))
        .flat_map(char::to_lowercase)
        .collect()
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
        rest = first
            .chars()
            .flat_map(char::to_lowercase)
            .eq(word.chars().flat_map(char::to_lowercase))
            .then_some(more)?;
    }
    (rest.len() < text.len()).then(|| rest.trim_start_matches([' ', ':', '-', '–', '.', '\u{a0}']).trim_end())
}

pub fn starts_with_any(text: &str, list: &[String]) -> bool {
    !text.is_empty() && list.iter().any(|words| after(text, words).is_some())
}

pub fn is_any(text: &str, list: &[String]) -> bool {
    !text.is_empty() && list.iter().any(|words| after(text, words) == Some(""))
}

/// Whether `text` has these words whole. Capitals part words too, as in `SalesInvoices`.
pub fn holds(text: &str, words: &str) -> bool {
    let mut spaced = String::new();
    for character in text.chars().take(300) {
        spaced.extend(
            (character.is_uppercase() && spaced.ends_with(char::is_lowercase))
                .then_some(' ')
                .into_iter()
                .chain([character]),
        );
    }
    let starts = spaced.match_indices(is_gap).map(|(at, _)| at).chain([0]);
    starts.into_iter().any(|at| after(&spaced[at..], words).is_some())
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
        "to", "month", "months",
    ];
    let words = || label.split(is_gap).filter(|word| !word.is_empty());
    let is_known = |word: &str| {
        (word.len() <= 3 && word.bytes().all(|it| it.is_ascii_digit()))
            || known.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    words().all(is_known) && !label.bytes().all(|it| it.is_ascii_digit())
}
