-- A run's books as it read them, so that a later reader changes no earlier run. A run that was saved before
-- this table gets its row when its books are first opened.
CREATE TABLE run_books (
    company_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    -- The version of the blob's layout.
    format BIGINT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (company_id, run_id),
    FOREIGN KEY (company_id, run_id) REFERENCES runs (company_id, run_id),
    FOREIGN KEY (company_id, hash) REFERENCES blobs (company_id, hash)
);
