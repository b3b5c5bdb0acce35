-- +goose Up

-- The backup: a store that is in use is first copied to tables named format1_*.
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    LOCK players, chats, seats, members, games, segments, duels, ranks, timers, memos, secrets IN EXCLUSIVE MODE;
    IF EXISTS (SELECT FROM secrets) THEN
        FOREACH name IN ARRAY '{players,chats,seats,members,games,segments,duels,ranks,timers,memos,secrets}'::text[] LOOP
            EXECUTE format('CREATE TABLE %I AS TABLE %I', 'format1_' || name, name);
        END LOOP;
    END IF;
END $$;
-- +goose StatementEnd

-- With no default, this column also stops a process of the last release from saving a game,
-- of whose credits it would see only the first. games.players now has the owner and that first player.
ALTER TABLE games ADD COLUMN joined bigint NOT NULL DEFAULT 0;
ALTER TABLE games ALTER COLUMN joined DROP DEFAULT;

ALTER TABLE members ADD COLUMN username text COLLATE "C";
CREATE INDEX members_by_username ON members (username, chat, player) WHERE username IS NOT NULL;

CREATE TABLE credits (
    game   bigint,
    player text COLLATE "C", -- empty once they are forgotten
    spare  bigint,           -- zero, unless the player is not enough to tell the row apart
    number bigint NOT NULL,
    data   jsonb NOT NULL,
    PRIMARY KEY (game, player, spare)
) WITH (fillfactor = 85);
CREATE INDEX credits_by_player ON credits (player);
-- Being partial keeps the planner from taking this index for a look-up by key.
CREATE INDEX credits_in_order ON credits (game, number) WHERE number IS NOT NULL;

CREATE TABLE votes (
    game   bigint,
    player text COLLATE "C",
    spare  bigint,
    ballot bigint, -- the direction, while the vote counts
    number bigint NOT NULL,
    data   jsonb NOT NULL,
    PRIMARY KEY (game, player, spare)
);
CREATE INDEX votes_by_player ON votes (player);
CREATE INDEX votes_in_order ON votes (game, ballot, number, player, spare) WHERE ballot IS NOT NULL;

CREATE TABLE sharers (
    game bigint,
    move bigint,
    data jsonb NOT NULL,
    PRIMARY KEY (game, move)
);

-- Each commit leaves a row here for some minutes. It is looked for only if the commit's answer
-- is lost, which is too rare to be worth an index.
CREATE TABLE receipts (
    id      bigint NOT NULL,
    written timestamptz NOT NULL DEFAULT now()
);

-- take_turns follows the rule of pace.Book, on the server's clock, and returns a wait for each
-- pace. One that follows another is passed over, with NULL, unless that one needs no wait.
-- +goose StatementBegin
CREATE FUNCTION take_turns(names text[], every interval[], slack interval[], follows boolean[])
RETURNS SETOF interval LANGUAGE plpgsql AS $$
DECLARE
    wait interval;
BEGIN
    FOR i IN 1 .. cardinality(names) LOOP
        IF follows[i] AND wait IS DISTINCT FROM '0' THEN
            wait := NULL;
        ELSIF every[i] > '0' THEN
            INSERT INTO paces AS p (name, rested) VALUES (names[i], now() + every[i])
            ON CONFLICT (name) DO UPDATE SET rested = greatest(p.rested, p.paused, now()) + every[i]
            RETURNING greatest(now(), paused, rested - slack[i]) - now() INTO wait;
        ELSE
            SELECT greatest(now(), paused) - now() INTO wait FROM paces WHERE name = names[i];
            wait := coalesce(wait, '0');
        END IF;
        RETURN NEXT wait;
    END LOOP;
END $$;
-- +goose StatementEnd

-- +goose Down

-- This puts the backup in the store's place, and so loses all that was played since the upgrade.
DROP FUNCTION take_turns;
DROP TABLE credits, votes, sharers, receipts;
ALTER TABLE games DROP COLUMN joined;
ALTER TABLE members DROP COLUMN username;
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{players,chats,seats,members,games,segments,duels,ranks,timers,memos,secrets}'::text[] LOOP
        EXECUTE format('TRUNCATE %1$I; INSERT INTO %1$I TABLE %2$I; DROP TABLE %2$I', name, 'format1_' || name);
    END LOOP;
END $$;
-- +goose StatementEnd
DELETE FROM chat2048_migrations WHERE version_id = 2;
