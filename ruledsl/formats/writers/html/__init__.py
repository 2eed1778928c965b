"""The `html` format: one page that needs no other file."""
