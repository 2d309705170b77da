import random
import subprocess
from pathlib import Path

import pytest
from samples import AGDR_COMMAND, format_adr, requires_posix, snapshot_files, write_adr, write_file

import agdr
from agdr.io import cache

CACHED = agdr.Runner(cache=True)
SETTINGS = [
    "",
    'ignore = ["duplicate-id"]',
    'dialect = "madr"',
    '[vocabulary]\nstatuses = { executed = ["blessed"] }',
]
STATUSES = ["Accepted", "Proposed", "blessed", "Superseded by ADR-2", "Accepted. Supersedes ADR-1"]
BODIES = ["Go.", "{the decision}", "See [one](0001-record.md).", "<!-- agdr: ignore duplicate-id -->\n\nGo."]


def collect_results(runner):
    return agdr.validate(runner=runner).findings, agdr.list_records(runner=runner), agdr.graph(runner=runner)


def apply_random_change(generator):
    paths = sorted(Path("doc/adr").iterdir())
    path, number = generator.choice(paths), generator.randint(1, 5)
    match generator.choice(["edit", "edit", "add", "rename", "remove", "configure"]):
        case "edit":
            write_file(path, format_adr(number, generator.choice(STATUSES), generator.choice(BODIES)))
        case "add":
            write_adr(number, generator.choice(STATUSES))
        case "rename":
            path.replace(path.with_name(f"{number:04}-renamed.md"))
        case "remove" if len(paths) > 1:
            path.unlink()
        case _:
            write_file("agdr.toml", generator.choice(SETTINGS))


@pytest.mark.parametrize("seed", range(5))
def test_cached_and_uncached_results_are_equal_after_random_changes(seed):
    generator = random.Random(seed)
    for number in range(1, 4):
        write_adr(number)
    for _ in range(40):
        apply_random_change(generator)
        assert collect_results(CACHED) == collect_results(agdr.Runner())


def test_a_repeated_run_parses_nothing(monkeypatch):
    write_adr(1)
    expected = collect_results(CACHED)
    monkeypatch.setattr("agdr.io.sources.InputSource.parse_metadata", None)
    assert collect_results(CACHED) == expected


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-20], lambda data: data.replace(b"Record", b"Forged"), lambda _: b"\xff"]
)
def test_a_damaged_cache_changes_no_result(damage):
    write_adr(1)
    expected = collect_results(CACHED)
    for path, data in snapshot_files(cache.find_cache_directory()).items():
        path.write_bytes(damage(data))
    assert collect_results(CACHED) == expected


def test_an_unwritable_cache_changes_no_result(monkeypatch):
    write_adr(1)
    monkeypatch.setenv("XDG_CACHE_HOME", str(write_file("file", "").resolve()))
    assert collect_results(CACHED) == collect_results(agdr.Runner())


def test_two_processes_share_the_cache():
    for number in range(1, 30):
        write_adr(number)
    processes = [subprocess.Popen([*AGDR_COMMAND, "list"], stdout=subprocess.PIPE) for _ in range(3)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert collect_results(CACHED) == collect_results(agdr.Runner())


@requires_posix
def test_the_cache_is_private_and_keeps_no_deleted_text():
    write_adr(1, title="Secret one")
    removed = write_adr(2, title="Secret two")
    collect_results(CACHED)
    write_adr(1)
    removed.unlink()
    agdr.validate(runner=CACHED)
    ((path, data),) = snapshot_files(cache.find_cache_directory()).items()
    assert b"Secret" not in data
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_the_number_of_cache_files_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "_MAX_FILE_COUNT", 2)
    for name in "abcd":
        write_file(f"{name}/agdr.toml", "")
        agdr.list_records(dir=write_file(f"{name}/0001-a.md", format_adr(1)).parent, runner=CACHED)
    assert len(snapshot_files(cache.find_cache_directory())) == 2


def test_no_cache_writes_nothing(cli):
    write_adr(1)
    assert cli("validate", "--no-cache").status == 0
    assert not cache.find_cache_directory().exists()
