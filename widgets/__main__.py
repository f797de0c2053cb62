"""`python -m paizhuo.widgets` is the `paizhuo` command."""

import sys

from paizhuo.widgets.terminal.cli import main

if __name__ == "__main__":
    sys.exit(main())
