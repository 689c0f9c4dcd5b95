"""From JSON records to Arrow tables and Parquet, for bulk work. It needs pyarrow and numpy."""

from ._output import Output
from ._tables import SCHEMA, tag_records

__all__ = ["SCHEMA", "Output", "tag_records"]
