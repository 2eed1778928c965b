"""The ways in which the `pronouns` sieve can choose, one to a file."""
