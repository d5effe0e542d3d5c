//! The judge of the agents' advice.
