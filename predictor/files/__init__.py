"""Reading text, writing atomically and printing safely."""
