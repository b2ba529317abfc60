"""NumPy routines that training and bulk scoring share. They know nothing of n-grams."""
