-- Every change to a company's uploads. A row is never changed. Its record names the blobs that it set aside, so that
-- they can be downloaded or put back. Of two writers who read the same uploads, only one can add the next number.

CREATE TABLE upload_changes (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    number BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, number)
);
