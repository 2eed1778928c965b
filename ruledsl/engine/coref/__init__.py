"""Runs a `coref` stage: links names, descriptions and pronouns into entities."""
