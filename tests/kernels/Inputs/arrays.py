"""Usage: arrays.py TEST. Runs the test's `// NUMPY:` lines and saves each array as NAME.npy."""

import re
import sys
from pathlib import Path

import numpy as np

source = "\n".join(re.findall(r"^// NUMPY: (.*)", Path(sys.argv[1]).read_text(), re.MULTILINE))
names = {"np": np, "rng": np.random.default_rng(0)}
exec(source, names)
for name, value in names.items():
    if isinstance(value, np.ndarray):
        np.save(name, np.ascontiguousarray(value))
