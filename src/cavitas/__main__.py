import sys

from cavitas.cli.app import main

sys.exit(main())
