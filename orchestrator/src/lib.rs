//! The agent graph and every use case.
