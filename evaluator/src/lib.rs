//! The judge of the agents' advice.

mod exhibit;
mod judge;

pub use exhibit::{Case, Exhibit};
pub use judge::{RUBRIC_VERSION, Verdict, judge};
