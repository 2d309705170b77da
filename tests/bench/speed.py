"""Times agdr beside its peers, and by itself. It runs on Linux and macOS, outside CI.

python tests/bench/speed.py [peers] [commands] [api]
"""

import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from logs import create_project, read_source_texts
from measurement import AGDR, measure_success, print_header, print_row
from peers import install_peers, run_command

import agdr

WORK = Path(tempfile.mkdtemp(prefix="agdr-bench-"))
CACHE, OUTPUT, COPY = WORK / "cache", WORK / "output", WORK / "copy"
RUN_COUNTS = {1: 15, 100: 9, 1_000: 3}  # by the number of records


class Job(NamedTuple):
    command: list
    cwd: Path
    prepare: object = None


def get_project(record_count):
    directory = WORK / f"project-{record_count}"
    return directory if directory.exists() else create_project(directory, record_count)


def remove_directory(directory):
    shutil.rmtree(directory, ignore_errors=True)


def copy_project(source, target=COPY):
    remove_directory(target)
    return Path(shutil.copytree(source, target))


def remove_new_record(project):
    for path in project.glob("docs/adr/*-another-decision.md"):
        path.unlink()
    (project / "docs/adr/README.md").unlink(missing_ok=True)


def list_job_pairs(record_count, peers):
    """Return agdr's job and the peer's by name. adrkit gets the same records in its own format."""
    project = get_project(record_count)
    adrkit, log4brains, jupytext = (peers[name].command for name in ("adrkit", "log4brains", "jupytext"))
    migrate = [*adrkit, "migrate", "--from", "madr", "--dir", "docs/adr"]
    adrkit_project = copy_project(project, WORK / "adrkit")
    run_command(*migrate, cwd=adrkit_project)
    clear_cache = partial(remove_directory, CACHE)
    pairs = {}
    for name, peer_name in (("validate", "lint"), ("graph", "graph")):
        peer_job = Job([*adrkit, peer_name], adrkit_project)
        pairs[f"`{name}`, first run; adrkit {peer_name}"] = Job([AGDR, name], project, clear_cache), peer_job
        pairs[f"`{name}`, repeated run; adrkit {peer_name}"] = Job([AGDR, name], project), peer_job

    def prepare_first_run():
        remove_new_record(project)
        clear_cache()

    new = ["new", "Another decision"]
    peer_job = Job([*adrkit, *new], adrkit_project, partial(remove_new_record, adrkit_project))
    pairs["`new`, first run; adrkit new"] = Job([AGDR, *new], project, prepare_first_run), peer_job
    pairs["`new`, repeated run; adrkit new"] = (
        Job([AGDR, *new], project, partial(remove_new_record, project)),
        peer_job,
    )
    convert = [AGDR, "convert", "docs/adr", "--partial"]
    pairs["Migration; adrkit migrate"] = (
        Job([*convert, "--to", "agdr", "-o", OUTPUT], project, partial(remove_directory, OUTPUT)),
        Job(migrate, COPY, partial(copy_project, project)),
    )
    pairs["To JSON; log4brains"] = (
        Job([*convert, "--to", "jsonl"], project),
        Job([*log4brains, project], project),
    )
    pairs["`roundtrip`; jupytext"] = (
        Job([AGDR, "roundtrip", "docs/adr", "--partial"], project),
        Job([*jupytext, "--to", "ipynb", "--test", *sorted(project.glob("docs/adr/*.md"))], project),
    )
    return pairs


def compare_with_peers():
    """The two sides take turns, so that a drift in the machine's speed affects both."""
    peers = install_peers(Path(tempfile.gettempdir()) / "agdr-bench-peers")
    print("Peers: " + ", ".join(f"{name} {peer.version}" for name, peer in peers.items()))
    cells_by_name = {}
    for record_count, run_count in RUN_COUNTS.items():
        for name, jobs in list_job_pairs(record_count, peers).items():
            measure_success(*jobs[0])  # fills the cache for a repeated run
            runs = [[measure_success(*job).seconds for job in jobs] for _ in range(run_count)]
            own_seconds, peer_seconds = map(median, zip(*runs, strict=True))
            cell = f"{peer_seconds / own_seconds:.2f} ({own_seconds:.2f} s)"
            cells_by_name.setdefault(name, []).append(cell)
            remove_new_record(get_project(record_count))
    print_header("The peer's time divided by agdr's", "Job; peer", *(f"{count:,}" for count in RUN_COUNTS))
    for name, cells in cells_by_name.items():
        print_row(name, *cells)


def list_commands(record_count):
    """Return the arguments of each command by name, in an order in which each can run after the last."""
    new_number = str(record_count + 1)
    return {
        "convert, to JSON": ["convert", "docs/adr", "-o", "json", "--partial"],
        "convert, to Markdown": ["convert", "json", "-o", "markdown", "--to", "madr", "--partial"],
        "convert, migration": ["convert", "docs/adr", "-o", "migrated", "--to", "agdr", "--partial"],
        "check": ["check", "docs/adr", "json"],
        "roundtrip": ["roundtrip", "docs/adr", "--partial"],
        "fix": ["fix"],
        "validate, first run": ["validate"],
        "validate, repeated run": ["validate"],
        "list, first run": ["list"],
        "list, repeated run": ["list"],
        "init": ["init"],
        "search": ["search", "service", "decision"],
        "show": ["show", "1"],
        "graph": ["graph"],
        "site": ["site", "-o", "site"],
        "new": ["new", "Another decision"],
        "status": ["status", new_number, "accepted"],
        "supersede": ["supersede", "1", new_number],
        "diff": ["diff", "HEAD"],
    }


def time_commands():
    record_counts = (100, 1_000, 10_000)
    cells_by_name = {}
    for record_count in record_counts:
        project = copy_project(get_project(record_count))
        remove_directory(CACHE)
        identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")
        (project / ".gitignore").write_text("json\nmarkdown\nmigrated\nsite\n")
        for arguments in (["init"], ["add", "."], ["commit", "-m", "Add the records"]):
            run_command("git", *identity, *arguments, cwd=project)
        for name, arguments in list_commands(record_count).items():
            cost = measure_success([AGDR, *arguments], project)
            cells_by_name.setdefault(name, []).append(f"{cost.seconds:.2f} ({cost.megabytes:.0f})")
    print_header("Seconds (and MB)", "Command", *(f"{count:,}" for count in record_counts))
    for name, cells in cells_by_name.items():
        print_row(name, *cells)


def time_api_calls():
    directory = get_project(1_000) / "docs" / "adr"
    paths = sorted(directory.iterdir())
    texts = [path.read_text(encoding="utf-8") for path in paths]
    records = [agdr.loads(text, partial=True) for text in texts]
    print_header("Milliseconds for one record", "Call", "ms")
    for name, call, arguments in (
        ("loads", partial(agdr.loads, partial=True), texts),
        ("load", partial(agdr.load, partial=True), paths),
        ("load_all", lambda path: list(agdr.load_all(path, partial=True)), [directory]),
        ("dumps, to JSON", agdr.dumps, records),
        ("dumps, to Markdown", partial(agdr.dumps, format="madr"), records),
        ("update_record", partial(agdr.update_record, title="Another title"), records),
        ("convert", partial(agdr.convert, partial=True), texts),
        ("roundtrip", partial(agdr.roundtrip, partial=True), texts),
        ("validate", agdr.validate, [directory]),
        ("list_records", lambda path: agdr.list_records(dir=path), [directory]),
    ):
        start = time.perf_counter()
        for argument in arguments:
            call(argument)
        print_row(name, f"{(time.perf_counter() - start) * 1_000 / len(paths):.2f}")


def main():
    os.environ["XDG_CACHE_HOME"] = str(CACHE)
    print(f"Mean record size: {mean(len(text.encode()) for text in read_source_texts()):,.0f} bytes")
    parts = {"peers": compare_with_peers, "commands": time_commands, "api": time_api_calls}
    try:
        for part in sys.argv[1:] or parts:
            parts[part]()
    finally:
        shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
