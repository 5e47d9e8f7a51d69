-- Keys that only open sessions. One that has ended stays, so that its sessions still show whose they are.
CREATE TABLE host_keys (
    id         text    COLLATE "C" PRIMARY KEY,
    hash       bytea   NOT NULL UNIQUE,
    name       text    NOT NULL,
    sessions   integer,  -- how many it may hold; null for any number
    created_at text    COLLATE "C" NOT NULL,
    expires_at text    COLLATE "C",
    ended      boolean NOT NULL DEFAULT false
);

ALTER TABLE heads
    ADD COLUMN host_key text COLLATE "C",         -- the one that opened the session
    ADD COLUMN bytes bigint NOT NULL DEFAULT 0;   -- of all its events' bodies
UPDATE heads SET bytes = (SELECT coalesce(sum(octet_length(body::text)), 0) FROM events WHERE session_id = heads.session_id);
CREATE INDEX heads_by_host_key ON heads (host_key) WHERE host_key IS NOT NULL;

CREATE UNIQUE INDEX receipts_of_host_keys ON receipts (caller, key) WHERE caller LIKE 'host key %';

-- The projection's new version fills these.
ALTER TABLE sessions
    ADD COLUMN gms json NOT NULL DEFAULT '[]',
    ADD COLUMN storage_limit bigint,
    ADD COLUMN erases_at text COLLATE "C";
CREATE INDEX sessions_to_erase ON sessions (erases_at) WHERE erases_at IS NOT NULL;

-- As before, with the new table and columns.
CREATE OR REPLACE PROCEDURE let_serve(server regrole) LANGUAGE plpgsql AS $$
DECLARE
    own regclass;
BEGIN
    FOR own IN SELECT session_tables() LOOP
        EXECUTE format(
            'GRANT SELECT, INSERT%s ON %s TO %s',
            CASE WHEN own <> ALL ('{heads, events, tokens, receipts}'::regclass[]) THEN ', UPDATE, DELETE' END,
            own, server
        );
    END LOOP;
    EXECUTE format(
        'GRANT UPDATE (seq, hash, nonce, bytes, host_key, projected_to, projections, database_identity) ON heads TO %s',
        server
    );
    EXECUTE format('GRANT SELECT, INSERT, UPDATE (ended) ON host_keys TO %s', server);
    EXECUTE format('GRANT SELECT ON rollbook_migrations TO %s', server);
END $$;
