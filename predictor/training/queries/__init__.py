"""The list of queries that a model may hold for `predictor.search`."""
