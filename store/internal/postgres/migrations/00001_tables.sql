-- +goose Up

-- In each table, data holds the whole record. The other columns are its key, and values
-- drawn from it for indexes and for an operator's queries. store/tables.go defines them.

CREATE TABLE players (
    id    text COLLATE "C" PRIMARY KEY,
    games bigint NOT NULL,
    moves bigint NOT NULL,
    data  jsonb NOT NULL
) WITH (fillfactor = 85);

CREATE TABLE chats (
    id     text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C", -- whose private chat it is
    server text COLLATE "C",
    data   jsonb NOT NULL
);
CREATE INDEX chats_by_player ON chats (player, id) WHERE player IS NOT NULL;

CREATE TABLE seats (
    chat   text COLLATE "C",
    topic  text COLLATE "C",
    player text COLLATE "C", -- empty for the chat's own game
    game   bigint NOT NULL,
    data   jsonb NOT NULL,
    PRIMARY KEY (chat, topic, player)
);
CREATE INDEX seats_by_player ON seats (player);

CREATE TABLE members (
    chat   text COLLATE "C",
    player text COLLATE "C",
    data   jsonb NOT NULL,
    PRIMARY KEY (chat, player)
);
CREATE INDEX members_by_player ON members (player);

-- The room left in each page lets a move update its game without touching an index.
CREATE TABLE games (
    id      bigint PRIMARY KEY,
    chat    text COLLATE "C",
    players text[] COLLATE "C", -- the owner, and all who moved or voted
    behind  boolean,            -- true while the board is to be redrawn
    kind    smallint NOT NULL,
    owner   text COLLATE "C",
    size    smallint NOT NULL,
    score   bigint NOT NULL,
    moves   bigint NOT NULL,
    started timestamptz,
    touched timestamptz,
    seed    bytea NOT NULL,
    data    jsonb NOT NULL
) WITH (fillfactor = 75);
CREATE INDEX games_by_chat ON games (chat, id);
CREATE INDEX games_by_players ON games USING gin (players) WITH (fastupdate = off);
CREATE INDEX games_behind ON games (behind, id) WHERE behind IS NOT NULL;

CREATE TABLE segments (
    game      bigint,
    last_move bigint,
    data      jsonb NOT NULL,
    PRIMARY KEY (game, last_move)
);

CREATE TABLE duels (
    id       bigint PRIMARY KEY,
    chat     text COLLATE "C",
    players  text[] COLLATE "C",
    open_for text[] COLLATE "C", -- the players, while it is offered or being played
    state    smallint NOT NULL,
    data     jsonb NOT NULL
);
CREATE INDEX duels_by_chat ON duels (chat, id);
CREATE INDEX duels_by_players ON duels USING gin (players) WITH (fastupdate = off);
CREATE INDEX duels_open ON duels USING gin (open_for) WITH (fastupdate = off) WHERE open_for IS NOT NULL;

CREATE TABLE ranks (
    player      text COLLATE "C",
    leaderboard text COLLATE "C",
    minus_score bigint NOT NULL, -- negated, so that one row comparison orders a leaderboard
    reached     timestamptz NOT NULL,
    expires     timestamptz,
    data        jsonb NOT NULL,
    PRIMARY KEY (player, leaderboard)
);
CREATE INDEX ranks_in_order ON ranks (leaderboard, minus_score, reached, player);
CREATE INDEX ranks_by_expiry ON ranks (expires) WHERE expires IS NOT NULL;

CREATE TABLE timers (
    kind    bigint,
    subject text COLLATE "C",
    due     timestamptz NOT NULL,
    chat    text COLLATE "C",
    data    jsonb NOT NULL,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX timers_by_due ON timers (due, kind, subject);
CREATE INDEX timers_by_chat ON timers (chat);

-- The ids of the events that were applied, and other keys that are kept for a time.
CREATE TABLE memos (
    key     text COLLATE "C" PRIMARY KEY,
    expires timestamptz NOT NULL,
    data    jsonb NOT NULL
);
CREATE INDEX memos_by_expiry ON memos (expires);

CREATE TABLE secrets (
    name text COLLATE "C" PRIMARY KEY,
    seed bytea NOT NULL,
    data jsonb NOT NULL
);

-- The rate limits that the processes share. They matter for seconds, so a crash may empty them.
CREATE UNLOGGED TABLE paces (
    name   text COLLATE "C" PRIMARY KEY,
    rested timestamptz NOT NULL DEFAULT '-infinity',
    paused timestamptz NOT NULL DEFAULT '-infinity'
);
