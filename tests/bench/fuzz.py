"""Fuzz a reader with atheris (`pip install atheris`). Any exception but `AgdrError` is a fault.

python tests/bench/fuzz.py markdown|json|extension [-max_total_time=SECONDS]
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["agdr", "agdr_json", "agdr_md", "agdr_model"]):
    from agdr.conversion.text import convert
    from agdr_model import AgdrError

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
SEED_RECORD = json.loads(next(FIXTURES.glob("agdr/*0003*.json")).read_bytes())
EXTENSION_KEY = "agdr.markdown"


def fuzz_markdown(text):
    """Every accepted `text` round-trips byte for byte."""
    json_text = convert(text, "json", partial=True, path="record.md").text
    dialect = json.loads(json_text).get("extensions", {}).get(EXTENSION_KEY, {}).get("dialect", "agdr")
    assert convert(json_text, dialect, partial=True).text == text


def fuzz_json(text):
    """Every accepted `text` can be written. The writer verifies the fields itself."""
    convert(text, "agdr", source="json", partial=True)


def fuzz_extension(text):
    """No formatting, however damaged, stops a record or changes a field."""
    extension = SEED_RECORD["extensions"][EXTENSION_KEY] | {"formatting": {"layout": text.split("\0")}}
    fuzz_json(json.dumps(SEED_RECORD | {"extensions": {EXTENSION_KEY: extension}}))


TARGETS = {
    "markdown": (fuzz_markdown, [path.read_bytes() for path in FIXTURES.glob("*/**/*.md")]),
    "json": (fuzz_json, [path.read_bytes() for path in FIXTURES.glob("*/*.agdr.json")]),
    "extension": (
        fuzz_extension,
        ["\0".join(SEED_RECORD["extensions"][EXTENSION_KEY]["formatting"]["layout"]).encode()],
    ),
}


def main():
    target, seeds = TARGETS[sys.argv.pop(1)]

    def run_target(data):
        try:
            target(data.decode(errors="ignore"))
        except AgdrError as error:
            assert "write-mismatch" not in str(error), error

    with tempfile.TemporaryDirectory() as directory:
        for index, seed in enumerate(seeds):
            Path(directory, str(index)).write_bytes(seed)
        atheris.Setup([*sys.argv, "-timeout=5", directory], run_target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
