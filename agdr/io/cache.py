"""Caches what was read from each record, in one JSON file per project under the user's cache directory."""

import hashlib
import json
import os
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import agdr_md
from agdr_model.findings import AgdrError

from .. import __version__
from ..runner import Runner
from ..settings import Settings
from .paths import get_absolute_path
from .reading import read_bytes
from .sources import InputSource

_MAX_FILE_BYTES = 32 << 20
_MAX_TOTAL_BYTES = 128 << 20
_MAX_FILE_COUNT = 64


def find_cache_directory() -> Path:
    configured = Path(
        os.environ.get("XDG_CACHE_HOME")
        or (os.environ.get("LOCALAPPDATA", "") if sys.platform == "win32" else "")
    )
    return (configured if configured.is_absolute() else Path.home() / ".cache") / "agdr"


@cache
def _get_installation_stamp() -> int:
    """Return the time of the newest source file, so that a modified installation does not use old results."""
    directories = (Path(__file__).parent.parent, Path(agdr_md.__file__).parent)
    return max(
        os.stat(f"{directory}/{name}").st_mtime_ns  # noqa: PTH116 (several times faster)
        for package in directories
        for directory, _, names in os.walk(package)
        if not directory.endswith("__pycache__")
        for name in names
    )


def _get_stat_signature(path: str) -> list[int] | None:
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return None


class RecordCache:
    """Maps a record's path to its stat `signature`, its content's `digest`, and its results by kind."""

    def __init__(self, settings: Settings) -> None:
        settings_digest = hashlib.sha256(repr(settings.registry).encode()).hexdigest()
        self.key = f"{__version__} {_get_installation_stamp()} {settings_digest}"
        self.path: Path | None = None
        self.entries: dict[str, dict[str, Any]] = {}
        self.is_modified = False
        with suppress(OSError, RuntimeError, ValueError):
            root_digest = hashlib.sha256(os.fsencode(settings.root.resolve())).hexdigest()
            self.path = find_cache_directory() / f"{root_digest[:32]}.json"
            self._load_entries(self.path)

    def _load_entries(self, path: Path) -> None:
        with path.open("rb") as file:
            header, payload = file.readline(1000), file.read(_MAX_FILE_BYTES)
        if header == self._format_header(payload):
            self.entries = json.loads(payload)
        else:
            self.is_modified = True

    def _format_header(self, payload: bytes) -> bytes:
        return f"{self.key} {zlib.crc32(payload)}\n".encode()

    def map_sources(
        self, kind: str, job: Callable[[InputSource], Any], sources: Sequence[InputSource], runner: Runner
    ) -> list[Any]:
        """Return the JSON value of `job` for each source, from the cache where its content is unchanged."""
        entries = [self._get_current_entry(source) for source in sources]
        missing_indexes = [index for index, entry in enumerate(entries) if kind not in entry]
        jobs = runner.map(partial(_run_with_digest, job), [sources[index] for index in missing_indexes])
        for index, (digest, value) in zip(missing_indexes, jobs, strict=True):
            if entries[index].get("digest") != digest:  # the file changed after it was first read
                entries[index] = {}
            entries[index][kind] = value
            self.is_modified = True
        self.prune_and_save(entries)
        return [entry[kind] for entry in entries]

    def prune_and_save(self, current_entries: list[dict[str, Any]]) -> None:
        self._remove_stale_entries(current_entries)
        if self.is_modified:
            with suppress(OSError):
                self._save_entries()

    def _get_current_entry(self, source: InputSource) -> dict[str, Any]:
        digest = _compute_digest(source)
        if digest is None:
            return {}
        path = get_absolute_path(source.path)
        entry = self.entries.get(path)
        if entry is None or entry["digest"] != digest:
            entry = self.entries[path] = {"digest": digest, "signature": _get_stat_signature(path)}
        return entry

    def _remove_stale_entries(self, current_entries: list[dict[str, Any]]) -> None:
        """Drop the entries of files outside this run that have changed or gone."""
        current_ids = set(map(id, current_entries))
        for path, entry in list(self.entries.items()):
            if id(entry) not in current_ids and entry["signature"] != _get_stat_signature(path):
                del self.entries[path]
                self.is_modified = True

    def _save_entries(self) -> None:
        if not self.path:
            return
        payload = json.dumps(self.entries, separators=(",", ":")).encode()
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if len(payload) > _MAX_FILE_BYTES or not self.entries:
            self.path.unlink(missing_ok=True)
            return
        temporary_path = self.path.with_suffix(f".{os.urandom(6).hex()}")
        try:
            with open(temporary_path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(self._format_header(payload) + payload)
            temporary_path.replace(self.path)
        finally:
            temporary_path.unlink(missing_ok=True)
        _evict_old_files(self.path)


def _compute_digest(source: InputSource) -> str | None:
    """Return a digest of the content and of how it is read, or None if the source is not cached."""
    if source.has_own_file and source.text is None:
        with suppress(AgdrError):
            return f"{source.format_name} {hashlib.sha256(read_bytes(source.path)).hexdigest()[:32]}"
    return None


def _run_with_digest(job: Callable[[InputSource], Any], source: InputSource) -> tuple[str | None, Any]:
    value = job(source)
    return _compute_digest(source), value


def _evict_old_files(current_path: Path) -> None:
    """Remove the oldest cache files past the limits, and leftover temporary files of `current_path`."""
    total_size = 0
    for index, path in enumerate(
        sorted(current_path.parent.iterdir(), key=lambda path: -path.stat().st_mtime)
    ):
        total_size += path.stat().st_size
        is_leftover = path.stem == current_path.stem and path != current_path
        if is_leftover or index >= _MAX_FILE_COUNT or total_size > _MAX_TOTAL_BYTES:
            path.unlink()


def map_cached(
    kind: str,
    job: Callable[[InputSource], Any],
    sources: Sequence[InputSource],
    settings: Settings,
    runner: Runner,
) -> list[Any]:
    """Return the JSON value of `job` for each source, through the cache if `runner` enables it."""
    if runner.cache:
        return RecordCache(settings).map_sources(kind, job, sources, runner)
    return list(runner.map(job, sources))


def prune_cache(settings: Settings, runner: Runner) -> None:
    """Drop the entries of the files that have changed or gone, if `runner` enables the cache."""
    if runner.cache:
        RecordCache(settings).prune_and_save([])
