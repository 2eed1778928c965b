"""The `ruledsl` command."""
