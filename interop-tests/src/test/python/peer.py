"""PyIceberg and PyArrow, for the Java tests. It runs in the folder above a local lakehouse named `lake`.

Each argument is a request in JSON, and gets one line of JSON: the rows that were read, in the form of PlainRows.

    {"file": path}                                 reads a Parquet file
    {"table": name, "where": f, "snapshot": id}    reads a table; the last two are optional
    {..., "into": name, "partitionBy": [columns]}  also appends the rows to a table, which it creates if need be
"""

import json
import math
import struct
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.sql import SqlCatalog

NANOS_PER_UNIT = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def plain(value):
    kind = value.type
    if not value.is_valid:
        return None
    if isinstance(kind, pa.BaseExtensionType):
        return plain(value.value)
    if pa.types.is_struct(kind):
        return [plain(value[position]) for position in range(kind.num_fields)]
    if pa.types.is_nested(kind):
        return [plain(element) for element in value.values]
    if pa.types.is_date(kind):
        return str(value.value)
    if pa.types.is_temporal(kind):
        return str(value.value * NANOS_PER_UNIT[kind.unit] // 1000)
    return text(value.as_py())


def text(value):
    if isinstance(value, float):
        return str(struct.unpack("q", struct.pack("d", math.nan if math.isnan(value) else value))[0])
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, str):
        return value
    return json.dumps(value) if isinstance(value, int) else format(value, "f")


def read(request):
    if "file" in request:
        return pq.ParquetFile(request["file"], coerce_int96_timestamp_unit="us").read()
    catalog = SqlCatalog("lakehouse", uri="sqlite:///lake/catalog.db", warehouse=Path("pyiceberg").resolve().as_uri())
    source = catalog.load_table(request["table"])
    rows = source.scan(row_filter=request.get("where", "true"), snapshot_id=request.get("snapshot")).to_arrow()
    if "into" in request:
        if not catalog.table_exists(request["into"]):
            with catalog.create_table(request["into"], source.schema()).update_spec() as spec:
                for column in request["partitionBy"]:
                    spec.add_identity(column)
        catalog.load_table(request["into"]).append(rows)
    return rows


for argument in sys.argv[1:]:
    columns = [[plain(value) for value in column] for column in read(json.loads(argument)).columns]
    print(json.dumps(list(zip(*columns))))
