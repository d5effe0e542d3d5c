-- A released migration is never edited: add the next one.
--
-- Only SQL that SQLite, PostgreSQL and CockroachDB all accept. Every key starts with the company.
-- Money is decimal text in the run's currency and is never summed in SQL. A day is YYYY-MM-DD and an
-- instant is UTC with nine decimals, so both sort as text. A hash is SHA-256 in lower-case hex.

CREATE TABLE companies (
    company_id TEXT NOT NULL PRIMARY KEY
);

-- A stretch of a blob as one zstd frame, kept once under the hash of its plain bytes.
CREATE TABLE parts (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    hash TEXT NOT NULL,
    zstd BYTEA NOT NULL,
    PRIMARY KEY (company_id, hash)
);

-- Source files and JSON documents, each under the hash of its parts' hashes.
CREATE TABLE blobs (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    hash TEXT NOT NULL,
    plain_bytes BIGINT NOT NULL,
    PRIMARY KEY (company_id, hash)
);

-- Decompressed and joined in order, a blob's parts give the blob.
CREATE TABLE blob_parts (
    company_id TEXT NOT NULL,
    hash TEXT NOT NULL,
    ordinal BIGINT NOT NULL,
    part_hash TEXT NOT NULL,
    PRIMARY KEY (company_id, hash, ordinal),
    FOREIGN KEY (company_id, hash) REFERENCES blobs (company_id, hash),
    FOREIGN KEY (company_id, part_hash) REFERENCES parts (company_id, hash)
);

CREATE TABLE runs (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    run_id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    as_of TEXT NOT NULL,
    -- Of everything saved with the run. It tells a retry from another run under the same id.
    content_hash TEXT NOT NULL,
    -- Of the files' names and contents, in any order.
    books_hash TEXT NOT NULL,
    report_hash TEXT NOT NULL,
    flows_hash TEXT NOT NULL,
    skip_bad_rows BOOLEAN NOT NULL,
    -- The rest is copied from the report, so that a list need not open it.
    demo BOOLEAN NOT NULL,
    incomplete BOOLEAN NOT NULL,
    company_name TEXT NOT NULL,
    currency TEXT NOT NULL,
    dso DOUBLE PRECISION,
    dio DOUBLE PRECISION,
    dpo DOUBLE PRECISION,
    ccc DOUBLE PRECISION,
    lowest_cash TEXT,
    risk_weeks BIGINT NOT NULL,
    cash_released TEXT NOT NULL,
    adviser TEXT,
    PRIMARY KEY (company_id, run_id),
    FOREIGN KEY (company_id, report_hash) REFERENCES blobs (company_id, hash),
    FOREIGN KEY (company_id, flows_hash) REFERENCES blobs (company_id, hash)
);

CREATE INDEX runs_by_time ON runs (company_id, created_at, run_id);
CREATE INDEX runs_by_as_of ON runs (company_id, as_of, created_at, run_id);

CREATE TABLE run_files (
    company_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    ordinal BIGINT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (company_id, run_id, ordinal),
    FOREIGN KEY (company_id, run_id) REFERENCES runs (company_id, run_id),
    FOREIGN KEY (company_id, hash) REFERENCES blobs (company_id, hash)
);

CREATE TABLE recommendations (
    company_id TEXT NOT NULL,
    recommendation_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    ordinal BIGINT NOT NULL,
    -- Lasts from run to run, as the id does not.
    lever_key TEXT NOT NULL,
    agent TEXT NOT NULL,
    author TEXT NOT NULL,
    -- As the run left it.
    state TEXT NOT NULL,
    title TEXT NOT NULL,
    cash_released TEXT NOT NULL,
    annual_profit TEXT NOT NULL,
    one_off_profit TEXT NOT NULL,
    PRIMARY KEY (company_id, recommendation_id),
    UNIQUE (company_id, run_id, ordinal),
    FOREIGN KEY (company_id, run_id) REFERENCES runs (company_id, run_id)
);

CREATE INDEX recommendations_by_key ON recommendations (company_id, lever_key);

-- A judge's scores for a stored recommendation, or for a text that belongs to no run.
CREATE TABLE evaluations (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    evaluation_id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    -- What asked for it: 'run' for the scores in a run's own report.
    source TEXT NOT NULL,
    recommendation_id TEXT,
    judged_text TEXT,
    agent TEXT,
    judge TEXT NOT NULL,
    rubric TEXT NOT NULL,
    overall DOUBLE PRECISION NOT NULL,
    relevance BIGINT NOT NULL,
    relevance_reason TEXT NOT NULL,
    actionability BIGINT NOT NULL,
    actionability_reason TEXT NOT NULL,
    financial_impact BIGINT NOT NULL,
    financial_impact_reason TEXT NOT NULL,
    risk_awareness BIGINT NOT NULL,
    risk_awareness_reason TEXT NOT NULL,
    PRIMARY KEY (company_id, evaluation_id),
    FOREIGN KEY (company_id, recommendation_id) REFERENCES recommendations (company_id, recommendation_id),
    CHECK (recommendation_id IS NOT NULL OR judged_text IS NOT NULL)
);

CREATE INDEX evaluations_by_agent ON evaluations (company_id, agent, created_at);
CREATE INDEX evaluations_by_recommendation ON evaluations (company_id, recommendation_id);

-- One attempt each, as it was sent and answered.
CREATE TABLE model_calls (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    call_id TEXT NOT NULL,
    -- Null for a call made outside any run.
    run_id TEXT,
    created_at TEXT NOT NULL,
    ordinal BIGINT NOT NULL,
    label TEXT NOT NULL,
    attempt TEXT NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    model_version TEXT,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    thinking_tokens BIGINT NOT NULL,
    total_tokens BIGINT NOT NULL,
    milliseconds BIGINT NOT NULL,
    fault TEXT,
    system_text TEXT NOT NULL,
    user_text TEXT NOT NULL,
    reply_schema TEXT NOT NULL,
    reply TEXT,
    PRIMARY KEY (company_id, call_id),
    FOREIGN KEY (company_id, run_id) REFERENCES runs (company_id, run_id)
);

CREATE INDEX model_calls_by_run ON model_calls (company_id, run_id, ordinal);
CREATE INDEX model_calls_by_provider ON model_calls (company_id, provider);
