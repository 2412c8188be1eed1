"""Reading and writing tables as people really have them."""

from newsgraph.tables.columns import find_column
from newsgraph.tables.frames import TableSource, read_table
from newsgraph.tables.writing import check_writable, replacing, write_table

__all__ = ["TableSource", "check_writable", "find_column", "read_table", "replacing", "write_table"]
