"""What `validate` asks of each part of a program."""
