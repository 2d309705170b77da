"""One writer at a time in a directory tree. The system releases a lock when its process dies."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    import tempfile

    from filelock import FileLock

    @contextmanager
    def lock_directory(directory: Path) -> Iterator[None]:
        """Windows cannot lock a directory, so all of a user's writers share one lock file."""
        with FileLock(Path(tempfile.gettempdir(), "agdr.lock"), is_singleton=True):
            yield

else:
    import fcntl

    @contextmanager
    def lock_directory(directory: Path) -> Iterator[None]:
        """Take an exclusive lock on `directory` and a shared lock on each of its ancestors."""
        real_path = directory.resolve()
        with ExitStack() as stack:
            for path in (*reversed(real_path.parents), real_path):
                with suppress(PermissionError):
                    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
                    stack.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX if path is real_path else fcntl.LOCK_SH)
                    stack.callback(
                        fcntl.flock, descriptor, fcntl.LOCK_UN
                    )  # a forked worker shares the descriptor
            yield
