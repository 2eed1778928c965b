"""What lies behind `grep`, `diff`, `tokens`, `run --profile` and `test --coverage`. Nothing here touches a terminal."""
