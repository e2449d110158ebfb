"""PyIceberg on a REST catalog, whose properties are the one argument, in JSON. It prints the rows of `java.items`."""

import json
import sys

import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog

catalog = RestCatalog("lake", **json.loads(sys.argv[1]))
for row in catalog.load_table("java.items").scan().to_arrow().to_pylist():
    print(f"{row['id']}\t{row['name']}")

rows = pa.table({"id": [1, 2, 3], "name": ["one", "two", "three"]})
catalog.create_namespace("python")

items = catalog.create_table("python.draft", rows.schema)
items.append(rows)
items.upsert(pa.table({"id": [2], "name": ["TWO"]}), join_cols=["id"])
items.delete("id = 3")
catalog.rename_table("python.draft", "python.items")

for name in ["a b", "a+b"]:
    with catalog.create_table_transaction(("python", name), rows.schema) as staged:
        staged.append(pa.table({"id": [1], "name": [name]}))

catalog.create_table("python.gone", rows.schema).append(rows)
catalog.purge_table("python.gone")
