import re
import shutil
import subprocess

import pytest
from samples import (
    DIALECT_FILLS,
)

import agdr

requires_adr_tools = pytest.mark.skipif(not shutil.which("adr"), reason="adr-tools is not installed")


def migrate_log(source, output, dialect, **options):
    report = agdr.Report.of(agdr.convert_files(source, output, to=dialect, fill=DIALECT_FILLS, **options))
    assert report.ok
    return report


def run_adr_tools(*arguments):
    return subprocess.run(
        ["env", "EDITOR=true", "VISUAL=true", "adr", *arguments], capture_output=True, text=True, check=True
    ).stdout


@requires_adr_tools
def test_adr_tools_lists_a_log_that_we_wrote(log):
    migrate_log(log, "doc/adr", "adr-tools")
    assert len(run_adr_tools("list").split()) == 3
    assert "* [2. Cache prices in memory](0002-cache-prices-in-memory.md)" in run_adr_tools("generate", "toc")
    assert re.search(r'_3 -> _2 \[label="Supersedes"', run_adr_tools("generate", "graph"))


@requires_adr_tools
def test_we_read_a_log_that_adr_tools_wrote():
    run_adr_tools("init")
    run_adr_tools("new", "Use Redis")
    run_adr_tools("new", "-s", "2", "-l", "1:Amends:Amended by", "Use Valkey")
    assert [(row["title"], row["status"], row["supersedes"]) for row in agdr.list_records()] == [
        ("Record architecture decisions", "executed", []),
        ("Use Redis", "superseded", []),
        ("Use Valkey", "executed", ["AgDR-0002"]),
    ]
    assert 'r2 -.->|"amends"| r0' in agdr.graph()
