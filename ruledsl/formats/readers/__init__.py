"""The formats from which documents are read."""
