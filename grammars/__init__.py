"""The grammars of `.rules` files. Installed as `ruledsl.grammars`."""
