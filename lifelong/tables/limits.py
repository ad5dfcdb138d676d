"""The sizes past which a table is refused."""

MAX_FILE_BYTES = 1_000_000_000  # once it is decompressed
MAX_WORKBOOK_BYTES = 100_000_000
MAX_TABLE_COLUMNS = 10_000
MAX_TABLE_VALUES = 200_000_000  # cells in the file, and rows x features once labels are encoded
MAX_TABLE_FEATURES = 4096
MAX_CLASSES = 5000  # of a target
MAX_LABELS = 200  # of a feature that has an indicator for each
MAX_MAGNITUDE = 1e100  # of a number in a file, so that squares of sums stay finite
