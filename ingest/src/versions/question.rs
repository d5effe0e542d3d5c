//! Asks which of two files is the later, where they do not show it.

use rust_decimal::Decimal;
use wco_ledger::{SlotKind, words};
use wco_report::{Choice, Question};

use super::Known;
use super::verdict::Verdict;
use crate::Answers;
use crate::log::Log;
use crate::source::{Source, plain_words};
use crate::text::quoted;

const BOTH: &str = "both";
const OR: &str = " or ";

pub(super) struct Pair<'a> {
    pub kind: SlotKind,
    pub sources: [&'a Source; 2],
    pub totals: [Decimal; 2],
    pub may_add_up: bool,
}

/// Unknown until it is answered.
pub(super) fn ask(pair: &Pair<'_>, known: Known<'_>, log: &mut Log) -> Verdict {
    let subject = pair.kind.label().to_lowercase();
    let id = id(&subject, pair.sources);
    if pair.may_add_up && earlier_answer(&id, known.answers) == Some(BOTH) {
        return Verdict::Parts;
    }
    let answers = pair.sources.map(|source| source.name.to_lowercase());
    let names = pair.sources.map(|source| quoted(&source.name));
    let totals = pair.totals.map(|total| known.home.round(total));
    let [first_total, second_total] = totals.map(|total| words::exact_money(total, known.home));
    let mut choices: Vec<_> = answers
        .iter()
        .zip(&names)
        .map(|(answer, name)| Choice::new(answer, format!("{name} is the later")))
        .collect();
    choices.extend(pair.may_add_up.then(|| Choice::new(BOTH, "They are parts of one whole, so add them up")));
    let question = Question {
        id,
        file: pair.sources[1].file.clone(),
        text: format!(
            "{} ({first_total}) and {} ({second_total}) both hold {subject}, and they do not show whether one replaces the other. Which is the later?",
            names[0], names[1]
        ),
        amount: totals.map(|total| total.abs()).into_iter().max(),
        choices,
    };
    match known.answers.ask(question, log) {
        None => Verdict::Unknown,
        Some(answer) if answer == answers[0] => Verdict::FirstStands,
        Some(answer) if answer == answers[1] => Verdict::SecondStands,
        Some(_) => Verdict::Parts,
    }
}

/// A question about two files has to name them. It does so in lower case, as a server keeps them.
pub fn id(subject: &str, sources: [&Source; 2]) -> String {
    let mut names = sources.map(|source| source.name.to_lowercase());
    names.sort();
    format!("{subject}: {}", names.join(OR))
}

/// The answer for these files or else, if it takes more than a date to tell their names apart, for last week's.
pub fn earlier_answer<'a>(id: &str, answers: &'a Answers) -> Option<&'a str> {
    let undated = |id: &str| {
        let (subject, names) = id.split_once(": ")?;
        let (one, other) = names.split_once(OR)?;
        let mut names = [one, other].map(plain_words);
        names.sort();
        (names[0] != names[1]).then(|| (subject.to_owned(), names))
    };
    let wanted = undated(id);
    let exact = answers.iter().find(|(known, _)| *known == id);
    let alike = || answers.iter().filter(|(known, _)| wanted.is_some() && undated(known) == wanted).last();
    exact.or_else(alike).map(|(_, answer)| answer)
}
