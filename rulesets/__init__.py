"""The shipped rulesets. Installed as `ruledsl.rulesets`."""
