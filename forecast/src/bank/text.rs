//! The words of a bank's line.

use super::vocabulary;

/// A word that is joined to a number, as in `PAYROLL0326`, needs this many letters to be more than a reference.
const SHORTEST_WORD: usize = 4;
const MOST_WORDS_IN_A_NAME: usize = 6;

/// Lower-case words, each between spaces. Letters and digits that touch are two words.
pub fn plain(text: &str) -> String {
    let mut plain = " ".to_owned();
    for character in text.chars() {
        let is_new_word = plain.chars().next_back().is_some_and(|last| {
            last != ' ' && (!character.is_alphanumeric() || last.is_numeric() != character.is_numeric())
        });
        plain.extend(is_new_word.then_some(' '));
        plain.extend(character.to_lowercase().filter(|_| character.is_alphanumeric()));
    }
    plain.extend((!plain.ends_with(' ')).then_some(' '));
    plain
}

/// In lower case, without numbers, references, months or weekdays.
pub fn lasting_words(text: &str) -> Vec<String> {
    let word = |token: &str| {
        let letters = token.trim_end_matches(char::is_numeric);
        let is_word = letters.chars().all(char::is_alphabetic)
            && letters.chars().count() >= if letters.len() < token.len() { SHORTEST_WORD } else { 1 };
        is_word.then(|| letters.to_lowercase()).filter(|it| !vocabulary::is_of_the_calendar(it))
    };
    text.split(|it: char| !it.is_alphanumeric()).filter_map(word).collect()
}

/// Those that say who is paid or what for, each without any plural's `s`.
pub fn telling_words(text: &str) -> Vec<String> {
    let is_telling = |word: &String| word.len() > 2 && !vocabulary::says_nothing(word);
    let singular = |word: String| word.strip_suffix('s').map_or(word.clone(), str::to_owned);
    lasting_words(text).into_iter().filter(is_telling).map(singular).collect()
}

pub fn share_a_word(one: &str, other: &str) -> bool {
    let others = telling_words(other);
    telling_words(one).iter().any(|word| others.contains(word))
}

/// Whether `name` says something, and `text` says all of it.
pub fn is_named_in(name: &str, text: &str) -> bool {
    let [own, others] = [name, text].map(telling_words);
    !own.is_empty() && own.iter().all(|word| others.contains(word))
}

/// A key as a name. Short words are kept in capitals, since most are abbreviations.
pub fn name_of(key: &str, is_receipt: bool) -> String {
    let word = |word: &str| match word.char_indices().nth(1) {
        Some((rest, _)) if word.chars().count() > 3 || vocabulary::is_a_short_word(word) => {
            word[..rest].to_uppercase() + &word[rest..]
        }
        _ => word.to_uppercase(),
    };
    let words: Vec<_> = key.split_whitespace().take(MOST_WORDS_IN_A_NAME).map(word).collect();
    match (words.is_empty(), is_receipt) {
        (true, true) => "A receipt with no text".to_owned(),
        (true, false) => "A payment with no text".to_owned(),
        (false, _) => words.join(" "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_changes_from_one_payment_to_the_next_is_left_out() {
        for (text, name) in [
            ("BACS WAGES WK07", "Bacs Wages"),
            ("Gehalt März 2026 / Ref A7F3K", "Gehalt REF"),
            ("PAYROLL202603", "Payroll"),
            ("STATE TAX JAN26", "State Tax"),
            ("DD HMRC VAT 0412", "DD Hmrc VAT"),
            ("104233", "A payment with no text"),
        ] {
            assert_eq!(name_of(&lasting_words(text).join(" "), false), name);
        }
        assert_eq!(plain("Coffee-Shop12, Ltd."), " coffee shop 12 ltd ");
    }
}
