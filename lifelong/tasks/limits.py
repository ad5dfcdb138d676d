"""The sizes past which input is refused."""

MAX_TASKS = 1_000_000
MAX_FEATURES = 1000
MAX_TASK_VALUES = 50_000_000  # rows x features of one synthetic task
MAX_LOSSES = 50_000_000  # tasks x representations
MAX_MAGNITUDE = 1e100  # of a number in a file, so that squares of sums stay finite

MAX_FILE_BYTES = 1_000_000_000
MAX_WORKBOOK_BYTES = 100_000_000
MAX_TABLE_COLUMNS = 10_000
MAX_TABLE_VALUES = 200_000_000  # cells in the file, and rows x features once text is encoded
MAX_LEVELS = 200  # distinct values of a text feature

MAX_STUDY_VALUES = 250_000_000  # rows x features of a transfer study, which is held in memory
