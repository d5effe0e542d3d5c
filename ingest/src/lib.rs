//! Files into checked books.
