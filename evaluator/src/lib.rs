//! Judging advice, and learning from the scores: code checks, the judge, prompt amendments and experiments.

mod calibration;
mod checks;
mod damage;
mod dossier;
pub mod experiment;
mod judge;
pub mod prompts;
mod statistics;

pub use calibration::Trial;
pub use checks::checks;
pub use dossier::Dossier;
pub use judge::{RUBRIC_VERSION, Verdict, judge, named};
