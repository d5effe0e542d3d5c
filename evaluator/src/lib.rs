//! Judging advice, and learning from the scores: code checks, the judge, the devil's advocate, prompt amendments and experiments.

mod advocate;
pub mod benchmark;
mod calibration;
mod checks;
mod damage;
mod dossier;
pub mod experiment;
mod judge;
pub mod prompts;
pub mod second_look;
mod statistics;

pub use advocate::{Dissent, argue};
pub use calibration::Trial;
pub use checks::checks;
pub use dossier::Dossier;
pub use judge::{RUBRIC_VERSION, Verdict, judge, named};
