"""Checks sweep files against the JSON Schema, as an editor would: check_schema.py SCHEMA SWEEP..."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml


def main(schema_path: str, *sweep_paths: str) -> None:
    schema = json.loads(Path(schema_path).read_text())
    for path in sweep_paths:
        jsonschema.validate(yaml.safe_load(Path(path).read_text()), schema)
    misspelt = {"datasets": "iofrol", "agents": [{"type": "network", "histroy": 4}]}
    if jsonschema.Draft7Validator(schema).is_valid(misspelt):
        sys.exit("the schema accepts an unknown key")
    print(f"{len(sweep_paths)} sweep files fit the schema")


if __name__ == "__main__":
    main(*sys.argv[1:])
