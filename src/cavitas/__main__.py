"""The entry point of the command line."""

import gc
import os
import sys

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # imports make that many, and almost no garbage


def main() -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from cavitas.cli.app import run  # Ctrl-C may come while this loads

        return run()
    except KeyboardInterrupt:
        print("cavitas: interrupted", file=sys.stderr, flush=True)
        os._exit(_INTERRUPTED)  # a normal exit would wait for worker threads, one of which may be compiling
    finally:
        gc.freeze()  # or the exit would search every library's objects for garbage


if __name__ == "__main__":
    sys.exit(main())
