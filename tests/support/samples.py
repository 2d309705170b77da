"""The records that tests start from, and the public ones beside the checkout."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from collections import Counter
from difflib import ndiff
from pathlib import Path

import pytest

import agdr
from agdr.io.discovery import discover_records

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
SHARED = ROOT.parent / "shared"
requires_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not beside the checkout")

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")

AGDR_COMMAND = [sys.executable, "-m", "agdr"]
ADR_DIALECTS = ("quickref", "owned", "lifecycle", "nygard", "adr-tools", "madr")
DIALECT_FILLS = {
    "owner": "platform-team",
    "impact": "Prices",
    "decision-type": "Performance",
    "parent-jira": "none",
}
AGENT_FILLS = {"agent": "unknown", "model": "unknown", "trigger": "user-prompt"}


def read_text(path):
    return Path(path).read_bytes().decode()


def write_file(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((text if isinstance(text, str) else json.dumps(text, indent=2)).encode())
    return path


def snapshot_files(directory):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


PLAIN_FILE, OLD_FILE, RICH_FILE = sorted((FIXTURES / "agdr").glob("*.md"))
LOOSE_FILE = next((FIXTURES / "loose").glob("*.md"))
PLAIN, RICH, LOOSE = read_text(PLAIN_FILE), read_text(RICH_FILE), read_text(LOOSE_FILE)


def replace_once(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def set_key(line, text=PLAIN):
    """Return `text` with the frontmatter `line`, which replaces any line with its key."""
    text = re.sub(rf"(?m)^{re.escape(line.partition(':')[0])}:.*\n", "", text, count=1)
    return replace_once(text, "\n---\n", f"\n{line}\n---\n")


def add_section(section, text=PLAIN):
    return replace_once(text, "## Options Considered", f"{section}\n\n## Options Considered")


def replace_options(markdown):
    return re.sub(r"(?s)\| Option .*\|\n", lambda _: markdown + "\n", PLAIN)


def create_json(**fields):
    """Return the plain record as JSON, with `fields` replaced."""
    return json.loads(read_text(PLAIN_FILE.with_suffix(".agdr.json"))) | fields


def convert_to_json(text, **options):
    return json.loads(agdr.convert(text, "json", **options).text)


def convert_to_markdown(value, to="agdr", **options):
    return agdr.convert(json.dumps(value), to, **options).text


def get_extension(value):
    return value["extensions"]["agdr.markdown"]


def remove_extension(value):
    """Return the JSON `value` without the `agdr.markdown` extension."""
    others = {key: item for key, item in value.get("extensions", {}).items() if key != "agdr.markdown"}
    has_only_markdown_extension = "agdr.markdown" in value.get("extensions", {}) and not others
    rest = {name: item for name, item in value.items() if name != "extensions"}
    return rest if has_only_markdown_extension or "extensions" not in value else rest | {"extensions": others}


def read_round_trip(text, path=None):
    """Return the JSON and the finding codes of `text`. Assert that the JSON converts back to `text`."""
    result = agdr.convert(text, "json", partial=True, path=path)
    value = json.loads(result.text)
    dialect = value.get("extensions", {}).get("agdr.markdown", {}).get("dialect", "agdr")
    assert agdr.convert(result.text, dialect, partial=True).text == text
    return value, [finding.code for finding in result.findings]


def collect_errors(call, *arguments, **options):
    """Return the errors that `call` raises."""
    with pytest.raises(agdr.AgdrError) as error:
        call(*arguments, **options)
    return [finding for finding in error.value.findings if finding.severity == "error"]


def list_corpus_records(directory=""):
    """Return the paths of the public records in `directory` of the corpus."""
    top = SHARED / "corpus" / directory
    return [source.path for source in discover_records(top, agdr.Settings()).sources] if top.is_dir() else []


def list_codes(findings):
    return [finding.code for finding in findings]


def list_finding_codes(*paths, **options):
    return list_codes(agdr.validate(paths, **options).findings)


def format_adr(number, status="Accepted", body="Go.", title=None):
    """Return an adr-tools record."""
    return (
        f"# {number}. {title or f'Record {number}'}\n\nDate: 2026-01-05\n\n## Status\n\n{status}\n\n"
        f"## Context\n\nA need.\n\n## Decision\n\n{body}\n"
    )


def write_adr(number, status="Accepted", body="Go.", title=None):
    return write_file(f"doc/adr/{number:04}-record.md", format_adr(number, status, body, title))


def write_agdr(number, *frontmatter_lines):
    text = set_key(f"id: AgDR-{number:04}")
    for line in frontmatter_lines:
        text = set_key(line, text)
    return write_file(f"docs/agdr/AgDR-{number:04}-queue.md", text)


def list_names(**filters):
    return [row["name"] for row in agdr.list_records(**filters)]


def run_git(*arguments, date="2026-01-02T03:04:05+01:00"):
    environment = os.environ | {"GIT_AUTHOR_DATE": date}
    subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True, env=environment)


def commit_all(**options):
    run_git("add", "-A")
    run_git("commit", "-m", "Change the records", **options)


def run_shell(command):
    """Return the output of `command`, followed by `[exit N]` unless N is 0."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    process = subprocess.run(
        ["sh", "-c", command],
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return process.stdout.decode() + (f"[exit {process.returncode}]\n" if process.returncode else "")


def list_changed_lines(old_text, new_text):
    return [line for line in ndiff(old_text.split("\n"), new_text.split("\n")) if line[0] in "+-"]


def count_words(text):
    return Counter(re.findall(r"[^\W\d_]+", text.lower()))
