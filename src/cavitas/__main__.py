"""The entry point of the command line."""

import os
import sys

_INTERRUPTED = 130


def main() -> int:
    try:
        from cavitas.cli.app import run  # Ctrl-C may come while this loads

        return run()
    except KeyboardInterrupt:
        print("cavitas: interrupted", file=sys.stderr, flush=True)
        os._exit(_INTERRUPTED)  # a normal exit would wait for worker threads, one of which may be compiling


if __name__ == "__main__":
    sys.exit(main())
