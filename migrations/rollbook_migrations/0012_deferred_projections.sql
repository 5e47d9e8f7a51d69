-- Projections that no decision needs are no longer written with each action. Whatever reads one catches it up first.

-- How far such a projection reaches. A row here moves in the statement that writes the projection's rows.
CREATE TABLE projection_positions (
    -- An erasure deletes the head first. By this reference it waits for a catch-up there, and stops the next.
    session_id uuid    NOT NULL REFERENCES heads ON DELETE CASCADE,
    projection text    COLLATE "C" NOT NULL,
    version    integer NOT NULL,
    seq        bigint  NOT NULL,
    hash       bytea,  -- of that event, so that a position in another history counts for nothing
    PRIMARY KEY (session_id, projection)
);

CREATE OR REPLACE FUNCTION distrust_projections() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    changed text := CASE TG_OP WHEN 'TRUNCATE' THEN 'true' ELSE 'session_id IN ($1, $2)' END;
BEGIN
    EXECUTE format(
        'UPDATE %I.heads SET projected_to = NULL WHERE projected_to IS NOT NULL AND %s', TG_TABLE_SCHEMA, changed
    ) USING OLD.session_id, NEW.session_id;
    EXECUTE format('DELETE FROM %I.projection_positions WHERE projection = $3 AND %s', TG_TABLE_SCHEMA, changed)
    USING OLD.session_id, NEW.session_id, TG_TABLE_NAME::text;
    RETURN NULL;
END $$;

-- The stored sheets keep their place where it is known.
INSERT INTO projection_positions
SELECT session_id, 'characters', 1, seq, hash FROM heads WHERE projected_to = seq AND 'characters@1' = ANY (projections);
SET LOCAL rollbook.own_write = on;
DELETE FROM characters WHERE session_id NOT IN (SELECT session_id FROM projection_positions);
RESET rollbook.own_write;

DROP TABLE members, ledger, tallies, search_blocks;

CREATE TABLE ledger (
    session_id   uuid   NOT NULL,
    character_id text   COLLATE "C" NOT NULL,
    action       bigint NOT NULL,
    field        text   COLLATE "C" NOT NULL,
    seen_by      text   COLLATE "C" NOT NULL,
    at           text   NOT NULL,
    before       bigint,
    after        bigint,
    told_in      bigint NOT NULL,
    spent_in     bigint,
    PRIMARY KEY (session_id, character_id, action, field, seen_by)
);

CREATE TABLE sitting_counts (
    session_id   uuid    NOT NULL,
    sitting      integer NOT NULL,
    actor        text    COLLATE "C" NOT NULL,
    audience     text    COLLATE "C" NOT NULL,
    events       bigint  NOT NULL,
    dated_events bigint  NOT NULL,
    rolls        bigint  NOT NULL,
    dice         bigint  NOT NULL,
    disputes     bigint  NOT NULL,
    characters   text    COLLATE "C" NOT NULL,
    first_at     text    COLLATE "C" NOT NULL,
    last_at      text    COLLATE "C" NOT NULL,
    play_from    text    COLLATE "C",
    play_until   text    COLLATE "C",
    PRIMARY KEY (session_id, sitting, actor, audience)
);

CREATE TABLE search_blocks (
    session_id uuid   NOT NULL,
    after      bigint NOT NULL,
    words      text   COLLATE "C" NOT NULL,
    ids        text   COLLATE "C" NOT NULL,
    first_at   text   COLLATE "C",
    last_at    text   COLLATE "C",
    PRIMARY KEY (session_id, after)
);
