"""What an editor asks about rules. Knows no protocol; offsets are code points in `Source.text`."""
