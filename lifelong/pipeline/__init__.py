"""The workflow: config, the plan of jobs, the cache, job entry points and the command."""
