//! Plain values: money, dates, terms, documents, books, facts and changes.
