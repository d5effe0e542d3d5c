//! Runs and their books, kept in a database.
