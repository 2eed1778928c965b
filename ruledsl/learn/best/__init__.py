"""The default method: for each field, whichever method does best under cross-validation."""
