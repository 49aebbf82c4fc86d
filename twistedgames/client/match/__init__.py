"""One match as a client has it: its states, its inputs, and what to draw between states."""
