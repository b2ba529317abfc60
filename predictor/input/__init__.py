"""An input method for one text field, with no front end: keys in, updates out."""
