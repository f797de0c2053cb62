"""`python -m paizhuo.widgets.bench [SECTION]...`"""

import sys

from paizhuo.widgets.bench.sections import main

if __name__ == "__main__":
    sys.exit(main())
