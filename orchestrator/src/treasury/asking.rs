//! Answering a question. The most that comes of one is a proposal.

use wco_report::treasury::Answer;
use wco_treasury::ask::{self, Adviser, Outcome, Question};

use super::Treasury;
use crate::Error;
use crate::models::Models;

impl Treasury {
    pub async fn ask(&self, text: &str) -> Result<Answer, Error> {
        let (cash, mut desk) = (self.cash().await?, self.desk().await?);
        let is_stopped = self.begin(&mut desk)?.stop().is_some();
        let question = Question::read(text, &desk, &cash, self.today, is_stopped)?;
        let models = Models::chosen(&self.model, &cash.books.settings.model, &self.history.environment);
        let session = models.as_ref().map(Models::session).transpose()?;
        match question.answer(session.as_ref().map(|session| Adviser { session }).as_ref()).await? {
            Outcome::Answered(answer) => Ok(*answer),
            Outcome::Transfer(new) => {
                self.decide(|it| Ok(ask::proposed(it.propose(&cash, &new)?, it.desk()))).await
            }
        }
    }
}
