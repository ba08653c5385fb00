"""The tables of a review file, as ordered migrations. docs/review-file.md describes them."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"srdk", "big")
FORMAT_VERSION = 2

migrations = Migrations("srdesk")

_TABLES = {
    "identity": "uid TEXT NOT NULL",
    "entries": """
        id INTEGER PRIMARY KEY,
        at TEXT NOT NULL,
        actor TEXT NOT NULL,
        kind TEXT NOT NULL,
        detail TEXT""",
    "sources": """
        id INTEGER PRIMARY KEY,
        import_id INTEGER NOT NULL REFERENCES entries,
        position INTEGER NOT NULL,
        title TEXT NOT NULL,
        authors TEXT NOT NULL,
        year INTEGER,
        doi TEXT NOT NULL,
        pmid TEXT NOT NULL,
        journal TEXT NOT NULL,
        volume TEXT NOT NULL,
        issue TEXT NOT NULL,
        pages TEXT NOT NULL,
        types TEXT NOT NULL,
        language TEXT NOT NULL,
        keywords TEXT NOT NULL,
        url TEXT NOT NULL,
        abstract TEXT NOT NULL""",
    "originals": """
        source INTEGER PRIMARY KEY REFERENCES sources,
        fields BLOB NOT NULL""",
    "placements": """
        id INTEGER PRIMARY KEY,
        entry INTEGER NOT NULL REFERENCES entries,
        source INTEGER NOT NULL REFERENCES sources,
        record INTEGER,
        why TEXT NOT NULL""",
    "calls": """
        entry INTEGER PRIMARY KEY REFERENCES entries,
        approval INTEGER REFERENCES entries,
        name TEXT NOT NULL UNIQUE,
        job TEXT NOT NULL,
        stage TEXT NOT NULL,
        revision INTEGER NOT NULL,
        role TEXT NOT NULL,
        provider TEXT NOT NULL,
        model TEXT NOT NULL,
        records TEXT NOT NULL,
        characters INTEGER NOT NULL,
        reserved_usd REAL NOT NULL,
        request BLOB NOT NULL""",
    "replies": """
        entry INTEGER PRIMARY KEY REFERENCES entries,
        call INTEGER NOT NULL UNIQUE REFERENCES calls,
        ending TEXT NOT NULL,
        model TEXT NOT NULL,
        usage TEXT NOT NULL,
        usd REAL,
        seconds REAL NOT NULL,
        faults TEXT NOT NULL,
        answer BLOB NOT NULL""",
    "votes": """
        id INTEGER PRIMARY KEY,
        entry INTEGER NOT NULL REFERENCES entries,
        stage TEXT NOT NULL,
        revision INTEGER NOT NULL,
        role TEXT NOT NULL,
        record INTEGER NOT NULL,
        source INTEGER NOT NULL REFERENCES sources,
        saw_abstract INTEGER NOT NULL,
        voter TEXT NOT NULL,
        by_model INTEGER NOT NULL,
        label TEXT NOT NULL CHECK (label IN ('include', 'unclear', 'exclude')),
        code TEXT NOT NULL,
        why TEXT NOT NULL,
        quote TEXT NOT NULL,
        page INTEGER,
        section TEXT NOT NULL,
        call INTEGER REFERENCES calls,
        withdraws INTEGER REFERENCES votes""",
    "pdfs": "sha256 TEXT PRIMARY KEY, data BLOB NOT NULL",
    "pdf_pages": "sha256 TEXT PRIMARY KEY REFERENCES pdfs, pages BLOB NOT NULL",
}


LEDGER_TABLES = tuple(name for name in _TABLES if name != "identity")
# The column that holds the entry which added a row. Other tables are only reached through these.
DATED_BY = {
    "entries": "id",
    "sources": "import_id",
    **dict.fromkeys(("placements", "calls", "replies", "votes"), "entry"),
}


@migrations()
def create_ledger(db: Database) -> None:
    for table, columns in _TABLES.items():
        db.execute(f"CREATE TABLE {table} ({columns})")
        for change in ("UPDATE", "DELETE"):
            db.execute(
                f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
            )
    db.execute("CREATE INDEX placements_by_source ON placements (source)")
    db.execute("CREATE TABLE drafts (stage TEXT PRIMARY KEY, detail TEXT NOT NULL)")
    db.execute(
        "CREATE VIRTUAL TABLE source_words USING fts5("
        "title, abstract, authors, keywords, journal, doi, pmid, "
        "content=sources, content_rowid=id, tokenize='unicode61 remove_diacritics 2')"
    )
    db.execute("INSERT INTO identity VALUES (lower(hex(randomblob(16))))")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")


def mark_format(db: Database) -> None:
    """Format 2 has format 1's tables, so a file becomes one only when something is added to it."""
    if db.execute("PRAGMA user_version").fetchone()[0] < FORMAT_VERSION:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
