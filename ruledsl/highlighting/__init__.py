"""Syntax highlighting for .rules files, in Pygments, TextMate and CodeMirror, from one table."""
