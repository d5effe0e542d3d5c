-- The treasury desk's log, from which all its state follows. A row is never changed. Its key is what makes a decision
-- atomic: of two writers who read the same log, only one can add the next number.

CREATE TABLE audit_entries (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    number BIGINT NOT NULL,
    record TEXT NOT NULL,
    -- SHA-256 of the hash before, the company and the record, each ended by a line feed.
    hash TEXT NOT NULL,
    -- Random, so that a writer whose answer was lost can tell its own entry from another's that is just like it.
    writer TEXT NOT NULL,
    PRIMARY KEY (company_id, number)
);

-- Each log's last hash, by which entries cut from its end are missed.
CREATE TABLE audit_heads (
    company_id TEXT NOT NULL PRIMARY KEY REFERENCES companies (company_id),
    hash TEXT NOT NULL
);
