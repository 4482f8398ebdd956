"""The tables. A change to them is one more function in MIGRATIONS; those that are there never change.

Times are seconds from the epoch. `time` is when a post was written, and other times are by the desk's clock.
A post with no event has the event "".
"""

import apsw

APPLICATION_ID = int.from_bytes(b"hsay")
SLOT = 300  # seconds; posts are counted by these


def _create(db: apsw.Connection) -> None:
    db.execute(f"""
        PRAGMA application_id = {APPLICATION_ID};
        CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE sources (
            name TEXT PRIMARY KEY, cursor TEXT, posts INTEGER NOT NULL, rejected INTEGER NOT NULL, problem TEXT,
            latest REAL
        );

        -- `fields` is JSON with the rest of the posts table, so a new column needs no migration.
        CREATE TABLE posts (
            number INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL, id TEXT NOT NULL, time INTEGER NOT NULL,
            repost_of TEXT, author_id TEXT, context INTEGER NOT NULL, source TEXT NOT NULL, stored REAL NOT NULL,
            text TEXT, fields TEXT NOT NULL, UNIQUE (id, event)
        );
        CREATE INDEX posts_by_original ON posts (repost_of) WHERE repost_of IS NOT NULL;
        CREATE INDEX posts_by_account ON posts (author_id) WHERE author_id IS NOT NULL;
        CREATE TABLE revisions (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (key, kind));
        CREATE TABLE volume (
            event TEXT NOT NULL, slot INTEGER NOT NULL, posts INTEGER NOT NULL, PRIMARY KEY (slot, event)
        ) WITHOUT ROWID;
        CREATE TRIGGER count_post AFTER INSERT ON posts WHEN NOT new.context BEGIN
            INSERT INTO volume VALUES (new.event, new.time / {SLOT}, 1) ON CONFLICT DO UPDATE SET posts = posts + 1;
        END;

        -- A post under its number, and an entry of the log under the negative of its number.
        CREATE VIRTUAL TABLE words USING fts5(
            text, author, tokenize = 'porter unicode61 remove_diacritics 2', columnsize = 0
        );
        INSERT INTO words (words, rank) VALUES ('secure-delete', 1);

        -- What the stories have yet to take in.
        CREATE TABLE waiting (number INTEGER PRIMARY KEY AUTOINCREMENT, post INTEGER NOT NULL);
        CREATE TABLE removed (number INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL, id TEXT NOT NULL);
        CREATE TABLE stale (number INTEGER PRIMARY KEY AUTOINCREMENT, story INTEGER NOT NULL UNIQUE);

        -- `status`, `owner`, `note` and `claim` repeat the log's latest word. A `pinned` story is in the log.
        CREATE TABLE stories (
            number INTEGER PRIMARY KEY AUTOINCREMENT, event TEXT NOT NULL, id TEXT NOT NULL, merged_into INTEGER,
            created REAL NOT NULL, disputed REAL, verdict TEXT NOT NULL DEFAULT 'undecided',
            denials INTEGER NOT NULL DEFAULT 0, questions INTEGER NOT NULL DEFAULT 0,
            priority REAL NOT NULL DEFAULT 0, heat REAL NOT NULL DEFAULT 0, posts INTEGER NOT NULL DEFAULT 0,
            first_seen INTEGER, last_seen INTEGER, pinned INTEGER NOT NULL DEFAULT 0,
            status TEXT NOT NULL DEFAULT 'new', owner TEXT, note TEXT, claim TEXT, UNIQUE (id, event)
        );
        CREATE INDEX stories_by_priority ON stories (priority DESC, posts DESC) WHERE posts > 0;
        CREATE INDEX stories_by_heat ON stories (heat) WHERE posts > 0;
        CREATE INDEX stories_by_creation ON stories (created) WHERE posts > 0;
        CREATE INDEX stories_by_dispute ON stories (disputed) WHERE posts > 0 AND disputed IS NOT NULL;
        CREATE INDEX stories_by_merge ON stories (merged_into) WHERE merged_into IS NOT NULL;
        CREATE INDEX stories_in_log ON stories (status) WHERE pinned;
        CREATE INDEX stories_by_verdict ON stories (verdict) WHERE verdict != 'undecided';
        -- A story of the result, as JSON, and the posts and checks whose words it holds.
        CREATE TABLE descriptions (story INTEGER PRIMARY KEY REFERENCES stories ON DELETE CASCADE, body TEXT NOT NULL);
        CREATE TABLE quotes (
            story INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE, id TEXT NOT NULL, PRIMARY KEY (story, id)
        ) WITHOUT ROWID;
        CREATE INDEX quotes_by_id ON quotes (id);
        CREATE TABLE scores (
            story INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE, time REAL NOT NULL, model TEXT NOT NULL,
            priority REAL NOT NULL, verdict TEXT NOT NULL
        );
        CREATE INDEX scores_by_story ON scores (story);

        CREATE TABLE placements (
            post INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE, time INTEGER NOT NULL, thread TEXT NOT NULL,
            story INTEGER NOT NULL, stance TEXT
        );
        CREATE INDEX placements_by_story ON placements (story, time);
        CREATE INDEX placements_by_thread ON placements (thread, time);
        CREATE INDEX placements_in_dispute ON placements (story, time) WHERE stance IN ('deny', 'query');
        CREATE TABLE spread (
            story INTEGER NOT NULL, slot INTEGER NOT NULL, posts INTEGER NOT NULL, PRIMARY KEY (story, slot)
        ) WITHOUT ROWID;
        CREATE TRIGGER place AFTER INSERT ON placements BEGIN
            INSERT INTO spread VALUES (new.story, new.time / {SLOT}, 1) ON CONFLICT DO UPDATE SET posts = posts + 1;
        END;
        CREATE TRIGGER move AFTER UPDATE OF story ON placements WHEN old.story != new.story BEGIN
            INSERT INTO spread VALUES (new.story, new.time / {SLOT}, 1) ON CONFLICT DO UPDATE SET posts = posts + 1;
            UPDATE spread SET posts = posts - 1 WHERE story = old.story AND slot = old.time / {SLOT};
        END;
        CREATE TRIGGER displace AFTER DELETE ON placements BEGIN
            UPDATE spread SET posts = posts - 1 WHERE story = old.story AND slot = old.time / {SLOT};
        END;

        -- `lines` is JSON: each line's post and its copies. The words stay in `posts`.
        CREATE TABLE moments (
            start INTEGER NOT NULL, event TEXT NOT NULL, end INTEGER NOT NULL, count INTEGER NOT NULL,
            reason TEXT NOT NULL, lines TEXT NOT NULL, PRIMARY KEY (start, event)
        );
        CREATE TABLE alerts (
            number INTEGER PRIMARY KEY AUTOINCREMENT, story INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE,
            time REAL NOT NULL, reason TEXT NOT NULL, wording INTEGER  -- a checksum of the headline that it gave
        );
        CREATE INDEX alerts_by_story ON alerts (story);
        CREATE INDEX alerts_by_wording ON alerts (wording);
        CREATE INDEX alerts_by_time ON alerts (time);

        -- All that people did. Nothing leaves it: an entry is `undone` by a later one.
        CREATE TABLE log (
            number INTEGER PRIMARY KEY, time REAL NOT NULL, who TEXT NOT NULL, action TEXT NOT NULL, story INTEGER,
            value TEXT, details TEXT NOT NULL, part_of INTEGER, undone INTEGER
        );
        CREATE INDEX log_by_story ON log (story);
        CREATE INDEX log_by_action ON log (action);
    """)


def _index_places(db: apsw.Connection) -> None:
    """Each story under the `place_key` of each of its places."""
    named = "concat_ws(', ', value ->> 'name', value ->> 'region', value ->> 'country')"
    key = f"coalesce(nullif(iif(value ->> 'text' = '', 'near ', '') || {named}, ''), value ->> 'text')"
    index = f"INSERT INTO places SELECT DISTINCT {key}, new.story FROM json_each(new.body, '$.places')"
    db.execute(f"""
        CREATE TABLE places (
            place TEXT NOT NULL COLLATE NOCASE, story INTEGER NOT NULL REFERENCES descriptions ON DELETE CASCADE
        );
        CREATE INDEX places_by_name ON places (place, story);
        CREATE INDEX places_by_story ON places (story);
        CREATE TRIGGER describe AFTER INSERT ON descriptions BEGIN {index}; END;
        CREATE TRIGGER describe_again AFTER UPDATE ON descriptions
        WHEN old.body -> 'places' IS NOT new.body -> 'places' BEGIN
            DELETE FROM places WHERE story = new.story; {index};
        END;
    """)


def _tie_alerts_to_posts(db: apsw.Connection) -> None:
    """An alert goes with the post that it quoted, when the model parts a story or joins it to another."""
    db.execute("""
        DROP INDEX alerts_by_wording;
        ALTER TABLE alerts DROP COLUMN wording;
        ALTER TABLE alerts ADD COLUMN post INTEGER;
        CREATE INDEX alerts_by_post ON alerts (post);
        CREATE TRIGGER follow AFTER UPDATE OF story ON placements WHEN old.story != new.story BEGIN
            UPDATE alerts SET story = new.story WHERE post = new.post;
        END;
    """)


def _index_lists(db: apsw.Connection) -> None:
    db.execute("""
        DROP INDEX placements_by_story;
        CREATE INDEX placements_by_story ON placements (story, time, thread);
        CREATE INDEX stories_by_onset ON stories (first_seen, posts) WHERE posts > 2;
    """)


MIGRATIONS = [_create, _index_places, _index_lists, _tie_alerts_to_posts]
