//! Text that a model may read or write: figures are placeholders, and names are aliases.

mod aliases;
mod brief;
mod codes;
mod draft;
mod grounding;
mod masking;

pub use aliases::{Aliases, Subject};
pub use brief::Brief;
pub use draft::{Draft, clip, pattern};
pub use grounding::{Ungrounded, guard};
