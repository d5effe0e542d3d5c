-- A `record` is the JSON of the type of that name in the report crate. The other columns only find it.

-- One agent's advice in one run, with aliases for names. Prompts learn from these rows alone.
CREATE TABLE cases (
    company_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    created_at TEXT NOT NULL,
    judged BOOLEAN NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, run_id, agent),
    FOREIGN KEY (company_id, run_id) REFERENCES runs (company_id, run_id)
);

CREATE INDEX cases_by_agent ON cases (company_id, agent, created_at, run_id);

-- Version 1 is the program's own prompt, and has no row.
CREATE TABLE amendments (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    agent TEXT NOT NULL,
    version BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, agent, version)
);

-- A version's status is that of its last event.
CREATE TABLE prompt_events (
    company_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    version BIGINT NOT NULL,
    ordinal BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, agent, version, ordinal),
    FOREIGN KEY (company_id, agent, version) REFERENCES amendments (company_id, agent, version)
);

CREATE TABLE experiments (
    company_id TEXT NOT NULL REFERENCES companies (company_id),
    experiment_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    created_at TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, experiment_id)
);

CREATE TABLE rulings (
    company_id TEXT NOT NULL,
    ruling_id TEXT NOT NULL,
    recommendation_id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (company_id, ruling_id),
    FOREIGN KEY (company_id, recommendation_id) REFERENCES recommendations (company_id, recommendation_id)
);

-- The code checks that came before a score whose source is 'evaluate', as JSON.
ALTER TABLE evaluations ADD COLUMN checks TEXT;

CREATE TABLE traces (
    company_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    trace_hash TEXT NOT NULL,
    PRIMARY KEY (company_id, run_id),
    FOREIGN KEY (company_id, run_id) REFERENCES runs (company_id, run_id),
    FOREIGN KEY (company_id, trace_hash) REFERENCES blobs (company_id, hash)
);

-- A trace that a collector has accepted, scores and all.
CREATE TABLE trace_deliveries (
    company_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    collector TEXT NOT NULL,
    PRIMARY KEY (company_id, run_id, collector),
    FOREIGN KEY (company_id, run_id) REFERENCES traces (company_id, run_id)
);
