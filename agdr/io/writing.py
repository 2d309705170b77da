"""Atomic writes of single files."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

from agdr_model.codes import FindingCode
from agdr_model.findings import create_exception

from ..errors import report_write_failure
from .lock import lock_directory
from .reading import read_text

TEMPORARY_SUFFIX = ".agdr-tmp"


def resolve_symlink(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path


def create_token() -> str:
    return os.urandom(6).hex()


def stage_file(target: Path, data: bytes, temporary_path: Path) -> None:
    """Create `temporary_path`, which must not exist, with `data` and the mode of `target`."""
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    if mode is not None and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "")  # a rename would bypass the target's read-only mode
    with temporary_path.open("xb") as file:
        if mode is not None:
            os.fchmod(file.fileno(), mode)
        file.write(data)
        if mode is not None:
            file.flush()
            os.fsync(file.fileno())  # otherwise a crash could replace a whole file with an empty one


def replace_file(path: Path, data: bytes) -> None:
    """Replace the entry `path` atomically. The caller holds the lock, or owns the directory."""
    temporary_path = path.with_name(f".{create_token()}{TEMPORARY_SUFFIX}")
    try:
        stage_file(path, data, temporary_path)
        temporary_path.replace(path)
    except BaseException:
        with suppress(OSError):
            temporary_path.unlink()
        raise


def write_file(path: Path, data: str | bytes, expected_text: str | None = None) -> None:
    """Write `path` atomically under its directory's lock.

    Raise `AgdrError` unless it still has `expected_text`.
    """
    data = data.encode() if isinstance(data, str) else data
    with report_write_failure(path):
        if expected_text is None and path.exists() and not path.is_file() and not path.is_dir():
            path.write_bytes(data)  # a device or a pipe, such as /dev/stdout
            return
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
        with lock_directory(path.parent):
            if expected_text is not None and (not path.exists() or read_text(path) != expected_text):
                message = "another program changed the file meanwhile, so it is not written"
                raise create_exception(
                    FindingCode.RECORD_CHANGED, message, path, hint="run the command again"
                )
            replace_file(resolve_symlink(path), data)
