"""Where tasks, losses and forecasts come from: generators, published data, and users' files."""
