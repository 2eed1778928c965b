"""Makes tests and rules of what is selected or marked in a document."""
