"""The progress bar. It appears, and rich is imported, only for a large batch."""

lazy from rich.console import Console
lazy from rich.progress import Progress

_MIN_RECORD_COUNT = 200


class ProgressBar:
    """It has no thread of its own, since the runner forks."""

    def __init__(self) -> None:
        self._progress: Progress | None = None

    def update_count(self, finished_count: int, total_count: int) -> None:
        if total_count >= _MIN_RECORD_COUNT and not self._progress:
            self._progress = Progress(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._progress.add_task("Records", total=total_count)
            self._progress.start()
        if self._progress and finished_count == total_count:
            self.stop_display()
        elif self._progress and finished_count % 50 == 0:
            self._progress.update(
                self._progress.task_ids[0], completed=finished_count, total=total_count, refresh=True
            )

    def stop_display(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None
