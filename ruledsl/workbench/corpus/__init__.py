"""The jobs that go over the whole corpus: searching it, comparing two versions of the rules on it, and scoring."""
