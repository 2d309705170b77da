"""Helpers for running one job on each of many sources."""

from collections.abc import Callable, Sequence
from functools import partial

from agdr_model.findings import AgdrError

from ..runner import Outcome
from .sources import InputSource


def is_single_record(sources: Sequence[InputSource]) -> bool:
    """Return whether one record was named, and not found in a directory."""
    return len(sources) == 1 and not sources[0].root


def catch_record_errors(job: Callable[[InputSource], Outcome]) -> Callable[[InputSource], Outcome]:
    """Return `job` such that an invalid record is a failed outcome, and does not stop the batch."""
    return partial(_run_job, job)


def _run_job(job: Callable[[InputSource], Outcome], source: InputSource) -> Outcome:
    try:
        outcome = job(source)
    except AgdrError as error:
        outcome = Outcome(source.path, "failed", error.findings)
    return outcome._replace(findings=source.locate_findings(outcome.findings))
