"""What the workbench opens: the files of the rules, and the documents."""
