//! A seeded, fictional manufacturer.
