"""The sizes past which tasks and losses are refused."""

MAX_TASKS = 1_000_000
MAX_FEATURES = 4096
MAX_TASK_VALUES = 50_000_000  # rows x features of one synthetic task
MAX_LOSSES = 50_000_000  # tasks x representations
MAX_STUDY_VALUES = 250_000_000  # rows x features of a transfer study, which is held in memory
