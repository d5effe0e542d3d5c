//! Puts a question about one export.

use rust_decimal::Decimal;
use wco_report::{Choice, Question};

use super::header::Header;
use super::money;
use crate::Answers;
use crate::log::Log;
use crate::text::shown;

/// Any more wait until these are answered.
const MOST_QUESTIONS: usize = 12;

pub struct Asker<'a> {
    answers: &'a Answers,
    file: String,
    /// What the file is read as, so that an answer about receivables is not taken for one about payables.
    kind: &'static str,
}

/// What a question is about, in words that next week's export will have too.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Column(&'a str),
    RunningBalance(&'a str),
    Type(&'a str),
    Status(&'a str),
    PartPaid,
    /// An export, known by its headings.
    Fit(&'a str),
    Lines(&'a str),
    /// A statement whose balance falls as money comes in.
    Backward(&'a str),
    Quotes,
}

/// Its word in `answers.toml`, its label, and what it means.
pub type Offer<'a, T> = (&'a str, &'a str, T);

impl<'a> Asker<'a> {
    pub fn of(header: &Header<'_>, answers: &'a Answers) -> Asker<'a> {
        Asker { answers, file: header.grid.name(), kind: header.kind() }
    }

    pub fn leaves_other_columns(&self) -> bool {
        self.answers.iter().any(|given| given == Answers::OTHER_COLUMNS_UNUSED)
    }

    /// None until it is answered, and the run then stops.
    pub fn ask<T: Copy>(
        &self,
        topic: Topic<'_>,
        text: String,
        stake: Option<Decimal>,
        offers: &[Offer<'_, T>],
        log: &mut Log,
    ) -> Option<T> {
        let question = Question {
            id: format!("{}-{}", self.kind, topic.id()),
            file: self.file.clone(),
            text,
            amount: stake.map(|it| money(it.abs())),
            choices: offers.iter().map(|(answer, label, _)| Choice::new(*answer, *label)).collect(),
        };
        let given = self.answers.ask(question, log);
        log.questions.truncate(MOST_QUESTIONS);
        offers.iter().find(|(answer, ..)| Some(*answer) == given).map(|(.., meaning)| *meaning)
    }
}

impl Topic<'_> {
    fn id(self) -> String {
        // A heading such as `Balance at 31 Mar` changes every week.
        let undated = |heading: &str| {
            let is_kept = |word: &&str| {
                !word.contains(|it: char| it.is_ascii_digit()) && !crate::sheet::dates::is_month_name(word)
            };
            let words: Vec<_> =
                heading.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
            let is_dated = words.iter().filter(|word| !is_kept(word)).count() > 1;
            words.into_iter().filter(|word| !is_dated || is_kept(word)).collect::<Vec<_>>().join(" ")
        };
        let text = match self {
            Topic::Column(heading) => format!("column {}", undated(heading)),
            Topic::RunningBalance(heading) => format!("running {}", undated(heading)),
            Topic::Type(value) => format!("type {value}"),
            Topic::Status(value) => format!("status {value}"),
            Topic::PartPaid => "part paid".to_owned(),
            Topic::Fit(headings) => format!("headed {}", undated(headings)),
            Topic::Lines(heading) => format!("repeated {}", undated(heading)),
            Topic::Backward(file) => format!("backward {}", crate::source::plain_words(file).join(" ")),
            Topic::Quotes => "stray quotation mark".to_owned(),
        };
        let text = shown(&text).to_lowercase();
        text.split(|it: char| !it.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-")
    }
}
