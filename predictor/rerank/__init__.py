"""The optional reranker: a masked language model, its int8 copy, and their installation."""
