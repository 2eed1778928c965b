"""Resolves with a learned model. Training reads the same candidates and features, through a `Teacher`."""
