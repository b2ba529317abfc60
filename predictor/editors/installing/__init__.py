"""Sets editors up for one user, with small files that load the set-ups in the package."""
