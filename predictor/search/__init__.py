"""A search box: completion from the list of queries that a model file may hold."""
