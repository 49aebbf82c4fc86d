"""Slow runs in real browsers. `make test-browsers` names them, and `make test` finds none."""
