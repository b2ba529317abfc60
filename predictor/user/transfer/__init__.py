"""Importing other input methods' words, and exporting the store."""
