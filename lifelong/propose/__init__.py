"""The guesses of `lifelong init`, and the config that it writes from them."""
