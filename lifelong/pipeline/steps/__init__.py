"""What each kind of job does. Every module has `run(job)`, and imports only what it needs."""
