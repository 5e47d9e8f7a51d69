-- Each process counts requests in its own memory.
DROP TABLE rate_limits;

-- As in 0005, less that table.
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
    EXECUTE format('GRANT UPDATE (seq, hash, nonce, projected_to, projections) ON heads TO %s', server);
    EXECUTE format('GRANT SELECT ON rollbook_migrations TO %s', server);
END $$;

-- A release refuses every database that a later one has migrated, so nothing reads this.
ALTER TABLE rollbook_migrations DROP COLUMN IF EXISTS only_adds;
