-- People are known before their company is, so users, invitations and attempts have no company in their keys.
-- A secret is kept only as its SHA-256, and a password as an Argon2 PHC string.

CREATE TABLE users (
    user_name TEXT NOT NULL PRIMARY KEY,
    -- Null for one who only has tokens.
    password_hash TEXT,
    -- An admin of every company, who may also make companies.
    is_owner BOOLEAN NOT NULL
);

CREATE TABLE members (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    user_name TEXT NOT NULL REFERENCES users (user_name),
    member_role TEXT NOT NULL,
    PRIMARY KEY (company_id, user_name)
);

-- A bearer token or, if it expires, a browser's session.
CREATE TABLE credentials (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    secret_hash TEXT NOT NULL UNIQUE,
    user_name TEXT NOT NULL REFERENCES users (user_name),
    -- It acts with the lower of this and its user's role.
    most_role TEXT NOT NULL,
    created_at TEXT NOT NULL,
    expires_at TEXT,
    PRIMARY KEY (company_id, secret_hash)
);

CREATE TABLE invitations (
    secret_hash TEXT NOT NULL PRIMARY KEY,
    expires_at TEXT NOT NULL,
    record TEXT NOT NULL
);

-- Sign-ins that have not succeeded, by user name and by address.
CREATE TABLE attempts (
    subject TEXT NOT NULL,
    attempt_id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (subject, attempt_id)
);

CREATE TABLE preferences (
    company_id TEXT NOT NULL PRIMARY KEY REFERENCES companies (company_id),
    record TEXT NOT NULL
);

-- The books as last uploaded. Each run keeps its own copy.
CREATE TABLE uploads (
    company_id TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    user_name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (company_id, name),
    FOREIGN KEY (company_id, hash) REFERENCES blobs (company_id, hash)
);

-- A run that is wanted. A scheduled one's id is its kind and its time, so that it is queued once.
CREATE TABLE jobs (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    job_id TEXT NOT NULL,
    due_at TEXT NOT NULL,
    -- A server takes a job by raising this, and only the server that did may write to it.
    attempts BIGINT NOT NULL,
    -- When any server may take it: its due time, or the end of a lease. Null once it has ended.
    free_at TEXT,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, job_id)
);

CREATE INDEX jobs_by_time ON jobs (company_id, due_at);
CREATE INDEX jobs_waiting ON jobs (free_at);

-- One message on one channel, leased as a job is. Its id says what it is about, so that it is not repeated.
CREATE TABLE alerts (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    alert_id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    free_at TEXT,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, alert_id)
);

CREATE INDEX alerts_waiting ON alerts (free_at);

-- The latest on each lever counts.
CREATE TABLE assignments (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    lever_key TEXT NOT NULL,
    created_at TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, lever_key, created_at)
);

ALTER TABLE runs ADD COLUMN forecast_only BOOLEAN NOT NULL DEFAULT FALSE;
