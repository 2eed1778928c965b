"""Long work, in threads of the server and in child processes."""
