//! One trait for language models, with retries and budgets.
