//! Prompts that improve: low scores lead to an amendment, which stays only if a trial shows that it helps.

mod conduct;
mod drafting;
mod lineage;
mod review;
#[cfg(test)]
mod tests;
mod vetting;

pub use conduct::conduct;
pub use drafting::amend;
pub use lineage::{Decision, Lineage, Refusal};
pub use review::{Review, Weakness, review};
