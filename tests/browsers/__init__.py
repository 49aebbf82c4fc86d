"""Slow runs in real browsers. `make test-browsers` runs them, and `make test` finds none."""
