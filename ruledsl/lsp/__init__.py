"""The language server: `ruledsl.editing` and the compiler, behind the Language Server Protocol."""
