"""Runs an `infer` stage: Datalog over facts, annotations and templates."""
