"""The `index` command."""

from agdr_model.codes import FindingCode
from agdr_model.findings import create_error

from ..errors import create_no_records_error
from ..io.paths import StrPath
from ..io.reading import read_text
from ..runner import SERIAL_RUNNER, Runner
from .index_file import find_index_file, list_unindexed_files, stage_index
from .transaction import Change, open_log_transaction

_MAX_LISTED_FILES = 5


def index(*, dir: StrPath | None = None, check: bool = False, runner: Runner = SERIAL_RUNNER) -> Change:
    """Rebuild the log's index. With `check`, write nothing and report an outdated index as an error."""
    with open_log_transaction(dir, runner, "index", is_read_only=check) as log:
        path = find_index_file(log)
        if not log.catalog.entries and not path.exists():
            return Change(path, [], [create_no_records_error(log.directory)])
        if not check:
            return log.commit_changes(path)
        is_maintained = stage_index(log)
        missing_files = (
            list_unindexed_files(log, read_text(path))
            if path.exists() and (log.texts or not is_maintained)
            else []
        )
        # A page that links to no record at all is not an index.
        if log.texts or 0 < len(missing_files) < len(log.list_own_entries()):
            cause = (
                f"lacks {', '.join(missing_files[:_MAX_LISTED_FILES])}"
                if missing_files
                else "does not match the records"
            )
            message = f"the index {cause}" if path.exists() else "there is no index"
            log.findings.append(
                create_error(FindingCode.INDEX_DRIFT, message, line=1, hint="run `agdr index`", path=path)
            )
        return log.create_change(path, [])
