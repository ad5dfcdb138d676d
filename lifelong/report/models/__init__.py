"""What a study says about single tasks, and about its saved model."""
