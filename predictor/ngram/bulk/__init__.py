"""Scores many sentences at once, with NumPy. It is imported only for a large input."""
