"""What every transfer method shares: its interface, the checks of its inputs, and its cost."""
