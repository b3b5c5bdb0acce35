-- +goose Up

-- The backup: a store that is in use is first copied to tables named format2_*. One that is on its
-- way up from format 1 has just been copied to format1_*, and needs no second backup.
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    LOCK players, chats, seats, members, games, segments, credits, votes, sharers, duels, ranks, timers, memos, secrets IN EXCLUSIVE MODE;
    IF EXISTS (SELECT FROM secrets WHERE data->>'format' IS NOT NULL) THEN
        FOREACH name IN ARRAY '{players,chats,seats,members,games,segments,credits,votes,sharers,duels,ranks,timers,memos,secrets}'::text[] LOOP
            EXECUTE format('CREATE TABLE %I AS TABLE %I', 'format2_' || name, name);
        END LOOP;
    END IF;
END $$;
-- +goose StatementEnd

-- A row for each player who was deleted, under a keyed hash of their id.
CREATE TABLE deletions (
    code    text COLLATE "C" PRIMARY KEY,
    expires timestamptz NOT NULL,
    data    jsonb NOT NULL
);
CREATE INDEX deletions_by_expiry ON deletions (expires);

-- Once a database publishes its tables for logical replication, it refuses to delete from one that has
-- no replica identity. These are the tables without a primary key to serve as that.
ALTER TABLE receipts REPLICA IDENTITY FULL;
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema()
        AND tablename ~ '^format[12]_(players|chats|seats|members|games|segments|credits|votes|sharers|duels|ranks|timers|memos|secrets)$'
    LOOP
        EXECUTE format('ALTER TABLE %I REPLICA IDENTITY FULL', name);
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose Down

-- This puts the backup in the store's place, and so loses all that was played since the upgrade.
-- A store that came from format 1 has no such backup: run the same part of 00002_crowds.sql next.
DROP TABLE deletions;
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    IF to_regclass('format2_secrets') IS NOT NULL THEN
        FOREACH name IN ARRAY '{players,chats,seats,members,games,segments,credits,votes,sharers,duels,ranks,timers,memos,secrets}'::text[] LOOP
            EXECUTE format('TRUNCATE %1$I; INSERT INTO %1$I TABLE %2$I; DROP TABLE %2$I', name, 'format2_' || name);
        END LOOP;
    ELSIF to_regclass('format1_secrets') IS NULL THEN
        RAISE 'the backup from before the upgrade has expired, or there never was one';
    END IF;
END $$;
-- +goose StatementEnd
DELETE FROM chat2048_migrations WHERE version_id = 3;
