//! The receivables, payables, inventory and cash-flow agents.
