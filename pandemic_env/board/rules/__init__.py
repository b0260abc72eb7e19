"""The rules, as a machine that stops at decisions. Start reading at `turn`."""
