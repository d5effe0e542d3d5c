//! The answers that people have given to the reader's questions, kept beside the books.

use std::collections::BTreeMap;

use wco_ledger::SourceFile;
use wco_report::Question;

use crate::log::Log;
use crate::schema::{self, ANSWERS, Role};
use crate::{Error, decode};

/// By the id of each question.
#[derive(Clone, Debug, Default)]
pub struct Answers(BTreeMap<String, String>);

impl Answers {
    /// With this answer, an export is read by the columns that its layout names and by no other.
    pub const OTHER_COLUMNS_UNUSED: (&str, &str) = ("other-columns", "unused");

    pub fn of(files: &[SourceFile]) -> Result<Answers, Error> {
        let Some(file) = files.iter().find(|file| schema::role(&file.name) == Some(Role::Answers)) else {
            return Ok(Answers::default());
        };
        toml::from_str(&decode(file).map_err(Error::unusable)?).map(Answers).map_err(|fault| {
            Error::unusable(format!("{}: {fault}Each line is \"question\" = \"answer\".", file.name))
        })
    }

    /// The answer, if one of the choices has been given. If not, the question goes to the log and stops the run.
    pub(crate) fn ask(&self, question: Question, log: &mut Log) -> Option<&str> {
        let given =
            self.0.get(&question.id).filter(|it| question.choices.iter().any(|one| one.answer == **it));
        if given.is_none() && !log.questions.contains(&question) {
            log.questions.push(question);
        }
        given.map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(id, answer)| (id.as_str(), answer.as_str()))
    }

    /// None forgets the answer, so that the question is asked again.
    pub fn set(&mut self, id: &str, answer: Option<&str>) {
        match answer {
            Some(answer) => self.0.insert(id.to_owned(), answer.to_owned()),
            None => self.0.remove(id),
        };
    }

    pub fn file(&self) -> SourceFile {
        let text: String = self.iter().map(|(id, answer)| line(id, answer) + "\n").collect();
        SourceFile { name: ANSWERS.to_owned(), bytes: text.into_bytes() }
    }
}

/// As it stands in `answers.toml`.
pub fn line(id: &str, answer: &str) -> String {
    format!("{} = {}", toml_edit::Key::new(id), toml_edit::Value::from(answer))
}
