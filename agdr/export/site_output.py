"""Writes a site's files. A manifest lists them, so that a later build replaces only those."""

import hashlib
import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from io import BufferedReader, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, cast

from agdr_model.codes import FindingCode
from agdr_model.findings import create_exception

from ..errors import report_write_failure
from ..io.journal import find_leftover_files
from ..io.writing import TEMPORARY_SUFFIX, replace_file

_MANIFEST_NAME = ".agdr-site.json"


def _compute_digest(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    return hashlib.file_digest(cast("BufferedReader", stream), "sha256").digest()


class SiteOutput:
    def __init__(self, directory: Path, names: Collection[str]) -> None:
        """Prepare `directory` for the files `names`.

        Raise `AgdrError` if one of them belongs to someone else.
        """
        self.directory = directory
        self.names = set(names)
        self.changed_paths: list[Path] = []
        self._old_names = self._read_manifest()
        with report_write_failure(directory):
            for name in self.names:
                path = directory / name
                if not self._is_plain_path(name) or (
                    name not in self._old_names and path.exists(follow_symlinks=False)
                ):
                    message = "the file exists, or is behind a symbolic link, and no earlier build wrote it"
                    raise create_exception(
                        FindingCode.TARGET_EXISTS, message, path, hint="choose another --output directory"
                    )
            for parent in {(directory / name).parent for name in self.names}:
                parent.mkdir(parents=True, exist_ok=True)
            # The manifest is written first, so that a killed build leaves no file unlisted.
            self._write_manifest(self.names | self._old_names)

    def _read_manifest(self) -> set[str]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            names = json.loads((self.directory / _MANIFEST_NAME).read_bytes())["files"]
            return {name for name in names if isinstance(name, str) and self._is_plain_path(name)}
        return set()

    def _is_plain_path(self, name: str) -> bool:
        """Return whether `name` is a relative path without `..`, hidden parts or symbolic links."""
        path = PurePosixPath(name)
        if (
            path.is_absolute()
            or not path.parts
            or any(part.startswith(".") or "\\" in part for part in path.parts)
        ):
            return False
        return not any((self.directory / part).is_symlink() for part in (path, *path.parents[:-1]))

    def _write_manifest(self, names: set[str]) -> None:
        path = self.directory / _MANIFEST_NAME
        data = json.dumps({"files": sorted(names)}, indent=1).encode()
        if path.is_symlink() or not path.exists() or path.read_bytes() != data:
            replace_file(path, data)

    def write_file(self, name: str, data: bytes) -> None:
        self.write_stream(name, BytesIO(data))

    def write_stream(self, name: str, stream: IO[bytes]) -> None:
        """Write all of `stream` to the file `name`, unless an earlier build wrote the same bytes."""
        path = self.directory / name
        with report_write_failure(path):
            if name in self._old_names and path.is_file():
                with path.open("rb") as old_file:
                    if _compute_digest(old_file) == _compute_digest(stream):
                        return
                path.unlink()
            stream.seek(0)
            with path.open("xb") as file:
                shutil.copyfileobj(stream, file)
        self.changed_paths.append(path)

    def remove_old_files(self) -> None:
        with report_write_failure(self.directory):
            for name in self._old_names - self.names:
                (self.directory / name).unlink(missing_ok=True)
            for path in find_leftover_files(self.directory, (TEMPORARY_SUFFIX,)):
                path.unlink()
            self._write_manifest(self.names)
