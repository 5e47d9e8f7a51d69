-- Names this database and its history. `pg_restore` makes new tables, perhaps in another database or cluster.
-- Point-in-time recovery and a standby's promotion begin a new timeline. A standby, which takes no action, gives NULL.
CREATE FUNCTION database_identity() RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    tables text := concat_ws(' ', (SELECT oid FROM pg_database WHERE datname = current_database()), 'heads'::regclass::oid);
BEGIN
    IF pg_is_in_recovery() THEN
        RETURN NULL;
    END IF;
    BEGIN
        RETURN concat_ws(
            ' ', tables, (pg_control_system()).system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8)
        );
    EXCEPTION WHEN OTHERS THEN  -- a hosted Postgres may withhold these functions
        RETURN tables;
    END;
END $$;

-- Where the head's nonce was drawn. Anywhere else the session is a restored copy, and players may know that nonce.
ALTER TABLE heads ADD COLUMN database_identity text NOT NULL DEFAULT database_identity();

-- An earlier release's dump has no such column, but shows that it was restored. A restore makes every table before any
-- key, which migration 0001 does not, and it loads all events in one transaction. A later action has spent the nonce.
UPDATE heads SET database_identity = ''
WHERE (SELECT oid FROM pg_constraint WHERE conrelid = 'heads'::regclass AND contype = 'p') > 'events'::regclass::oid
    AND (SELECT xmin FROM events WHERE session_id = heads.session_id AND seq = 1)
        = (SELECT xmin FROM events WHERE session_id = heads.session_id AND seq = heads.seq);

-- As before, with the new column.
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
        'GRANT UPDATE (seq, hash, nonce, projected_to, projections, database_identity) ON heads TO %s', server
    );
    EXECUTE format('GRANT SELECT ON rollbook_migrations TO %s', server);
END $$;
