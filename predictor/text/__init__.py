"""Text without a model: units, hanzi, keyboard slips, word filters and edits."""
