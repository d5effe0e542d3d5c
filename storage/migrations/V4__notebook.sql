-- What is entered between runs: overrides, rules for bank lines, comments, submissions and their packs, and the record
-- of accuracy. A row is never changed. Removing one sets a withdrawal beside it.
CREATE TABLE entries (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    kind TEXT NOT NULL,
    -- A version 7 UUID, so it sorts by time, among runs' ids too.
    entry_id TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, kind, entry_id)
);

CREATE TABLE withdrawals (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    entry_id TEXT NOT NULL,
    withdrawal_id TEXT NOT NULL,
    user_name TEXT NOT NULL,
    PRIMARY KEY (company_id, entry_id)
);
