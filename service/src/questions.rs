//! The reader's questions about a company's files, and people's answers.

use wco_ingest::Answers;
use wco_ledger::SourceFile;
use wco_orchestrator::{Error, Fault};
use wco_report::{Answered, BooksOrigin, Question};

use crate::Workspace;
use crate::uploads::set_answers;

/// An answer may lead to another question, but not for long.
pub(crate) const MOST_ROUNDS: usize = 6;

impl Workspace {
    /// None forgets the answer, so that the question is asked again.
    pub async fn answer(&self, id: &str, answer: Option<&str>) -> Result<(), Error> {
        let reading = self.reading().await?;
        match reading.source {
            BooksOrigin::Upload => {}
            BooksOrigin::Folder => {
                return Err(Fault::Conflict.saying(
                    "These books come from a watched folder. Add the line \"question's id\" = \"answer\" to answers.toml there.",
                ));
            }
            _ => return Err(Fault::Conflict.saying("Only questions about uploaded files are answered here.")),
        }
        let mut questions =
            reading.questions.iter().chain(reading.answers.iter().flat_map(|it| &it.question));
        let summary = match (questions.find(|it| it.id == id), answer) {
            (Some(question), Some(answer)) => {
                let choice = question.choices.iter().find(|it| it.answer == answer);
                let choice = choice.ok_or_else(|| no_such_choice(question))?;
                format!("Answered “{}” with “{}”.", question.text, choice.label)
            }
            (_, None) if reading.answers.iter().any(|it| it.id == id) => {
                format!("Forgot the answer to {id}.")
            }
            _ => return Err(Fault::Missing.saying("The files raise no question with that id.")),
        };
        self.change_uploads(|draft| {
            let mut answers = Answers::of(&draft.loaded().cloned().collect::<Vec<_>>())?;
            answers.set(id, answer);
            let file = answers.file();
            if file.bytes.is_empty() {
                draft.set_aside(&file.name)
            } else {
                draft.put(file)
            }
            draft.say(summary.clone());
            Ok(())
        })
        .await
    }
}

fn no_such_choice(question: &Question) -> Error {
    let choices: Vec<_> = question.choices.iter().map(|it| format!("`{}`", it.answer)).collect();
    Fault::Invalid.saying(format!("The answer is one of {}.", choices.join(", ")))
}

/// Each answer with its question, which is found by reading the files without it.
pub(crate) fn answered(files: &[SourceFile], ask: impl Fn(&[SourceFile]) -> Vec<Question>) -> Vec<Answered> {
    let given = Answers::of(files).unwrap_or_default();
    let mut all: Vec<_> = given
        .iter()
        .map(|(id, answer)| Answered { id: id.to_owned(), answer: answer.to_owned(), question: None })
        .collect();
    let mut found = Answers::default();
    for _ in 0..MOST_ROUNDS {
        let known = found.iter().count();
        if known == all.len() {
            break;
        }
        let mut files = files.to_vec();
        set_answers(&mut files, &found);
        for question in ask(&files) {
            if let Some(it) = all.iter_mut().find(|it| it.id == question.id && it.question.is_none()) {
                found.set(&it.id, Some(&it.answer));
                it.question = Some(question);
            }
        }
        if found.iter().count() == known {
            break;
        }
    }
    all
}
