"""The examples of docs/python.md hold their own assertions."""

import re
from pathlib import Path


def test_the_examples_run():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 3
    exec("\n".join(examples), {})
