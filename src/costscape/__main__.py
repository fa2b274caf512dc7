"""`python -m costscape PATH…` diagnoses scripts and notebooks, or marks them."""

import sys
from importlib import import_module
from pathlib import Path

# Python has put the working directory first in `sys.path`. A submission there, such as csv.py,
# must not be imported in place of the standard library's module. So the import comes after this.
if sys.path[0] == str(Path.cwd()):
    sys.path.append(sys.path.pop(0))

raise SystemExit(import_module("costcheck.cli").main())
