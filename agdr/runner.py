"""Runs a job on many records, in order, in several processes where that is faster."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple
lazy from concurrent.futures import ProcessPoolExecutor
lazy from multiprocessing import get_context

from agdr_model.findings import Finding, has_errors

type State = Literal[
    "converted",
    "unchanged",
    "fixed",
    "checked",
    "byte-exact",
    "information-preserving",
    "lossy",
    "failed",
    "skipped",
    "log",
]
type ProgressCallback = Callable[[int, int], None]  # takes the number of finished records, and of all

_MIN_RECORDS_PER_WORKER = 40  # fewer are finished before a process has started
_CHUNK_SIZE = 10
_BUFFERED_CHUNKS_PER_WORKER = 8


class Outcome(NamedTuple):
    """The result for one record. `text` is its output if that was not written to `target`.

    The state `log` marks findings that concern no single record.
    """

    source: Path
    state: State
    findings: Sequence[Finding] = ()
    target: Path | None = None
    text: str | None = None


@dataclass
class Report:
    """`known_count` is the number of findings that the baseline has, and that are therefore omitted."""

    findings: list[Finding] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    known_count: int = 0

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Report:
        outcomes = list(outcomes)
        return cls([finding for outcome in outcomes for finding in outcome.findings], outcomes)

    @property
    def ok(self) -> bool:
        return not has_errors(self.findings)


class Runner(NamedTuple):
    """`workers` is the largest number of processes. `cache` enables the user's cache of parsed records."""

    workers: int = 1
    progress: ProgressCallback | None = None
    cache: bool = False

    def map[ItemT, ResultT](
        self, job: Callable[[ItemT], ResultT], items: Sequence[ItemT]
    ) -> Iterator[ResultT]:
        worker_count = min(self.workers, len(items) // _MIN_RECORDS_PER_WORKER)
        results = _map_in_processes(job, items, worker_count) if worker_count > 1 else map(job, items)
        for finished_count, result in enumerate(results, 1):
            if self.progress:
                self.progress(finished_count, len(items))
            yield result


SERIAL_RUNNER = Runner()
_worker_state: dict[str, Any] = {}


def _initialize_worker(job: object, items: object) -> None:
    _worker_state.update(job=job, items=items)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent lets each worker finish its files


def _run_job(index: int) -> Any:
    return _worker_state["job"](_worker_state["items"][index])


def _map_in_processes[ItemT, ResultT](
    job: Callable[[ItemT], ResultT], items: Sequence[ItemT], worker_count: int
) -> Iterator[ResultT]:
    # The first item runs here, so that forked workers inherit the imports and compiled patterns.
    yield job(items[0])
    can_fork = sys.platform == "linux" and threading.active_count() == 1  # other threads may hold locks
    context = get_context("fork") if can_fork else None
    pool = ProcessPoolExecutor(worker_count, context, _initialize_worker, (job, items))
    try:
        yield from pool.map(
            _run_job,
            range(1, len(items)),
            chunksize=_CHUNK_SIZE,
            buffersize=_BUFFERED_CHUNKS_PER_WORKER * worker_count,
        )
    finally:
        pool.shutdown(cancel_futures=True)
