"""The history's SQLite file, which processes share."""
