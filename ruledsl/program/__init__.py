"""The compiled form of a ruleset: plain data that the compiler writes and the engine reads."""
