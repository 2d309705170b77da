"""The baseline: the findings that a log had when it was adopted. This is a stored format: see docs/ci.md."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_exception

from ..errors import UNIGNORABLE_CODES, report_read_failure
from ..io.paths import get_relative_path

BASELINE_FILE_NAME = "agdr-baseline.json"
BASELINE_VERSION = 1

type Baseline = dict[str, Counter[str]]  # by path relative to the project's root, then by finding key


def get_finding_key(finding: Finding) -> str:
    """Return the code and the field of `finding`, without indexes, which unrelated edits change."""
    return f"{finding.code} {re.sub(r'/[0-9]+', '', finding.field or '')}".rstrip()


def can_be_known(finding: Finding) -> bool:
    return finding.severity != "note" and finding.code not in (
        *UNIGNORABLE_CODES,
        FindingCode.INTERRUPTED_CHANGE,
    )


def count_findings(findings: Iterable[Finding], root: Path) -> Baseline:
    baseline: Baseline = {}
    for finding in filter(can_be_known, findings):
        baseline.setdefault(get_relative_path(finding.path or "", root), Counter())[
            get_finding_key(finding)
        ] += 1
    return baseline


def _create_invalid_error(path: Path, cause: str, line: int | None = None) -> AgdrError:
    hint = "repair it, or replace it with `agdr validate --write-baseline`"
    return create_exception(FindingCode.INVALID_BASELINE, f"the baseline {cause}", path, line=line, hint=hint)


def read_baseline(root: Path) -> Baseline:
    """Return the baseline in `root`, which is empty if there is no such file."""
    path = root / BASELINE_FILE_NAME
    if not path.exists():
        return {}
    with report_read_failure(path):
        data = path.read_bytes()
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _create_invalid_error(
            path, f"is not JSON: {getattr(error, 'msg', error)}", getattr(error, "lineno", None)
        ) from None
    version = value.get("version") if isinstance(value, dict) else None
    if isinstance(version, int) and version > BASELINE_VERSION:
        message = f"the baseline has version {version}, and this agdr reads up to version {BASELINE_VERSION}"
        raise create_exception(FindingCode.INVALID_BASELINE, message, path, hint="upgrade agdr")
    files = value.get("files") if version == BASELINE_VERSION else None
    if not isinstance(files, dict) or not all(
        isinstance(counts, dict) and all(type(count) is int for count in counts.values())
        for counts in files.values()
    ):
        raise _create_invalid_error(
            path, f'should have "version": {BASELINE_VERSION} and the counts of each file under "files"'
        )
    return {name: Counter(counts) for name, counts in files.items()}


def format_baseline(baseline: Mapping[str, Counter[str]]) -> str:
    """Return the sorted JSON text.

    Each file has lines of its own, so that git merges changes to different files.
    """
    files = {name: dict(sorted((+counts).items())) for name, counts in sorted(baseline.items()) if +counts}
    return json.dumps({"version": BASELINE_VERSION, "files": files}, indent=2) + "\n"
