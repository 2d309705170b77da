"""The entry point of the `agdr` command."""

import gc
import os
import sys

_GC_THRESHOLD = 200_000


def main() -> None:
    # Imports create many objects and no garbage, so collecting at the usual rate takes a tenth
    # of a short run.
    gc.set_threshold(_GC_THRESHOLD)
    sys.set_lazy_imports("all")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every distribution
    from .cli.app import run_app

    try:
        run_app()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
