"""The Python in the manual runs."""

import os
import re
from pathlib import Path

import pytest

PROJECT = Path(os.environ.get("RETECS_PROJECT", Path(__file__).parents[2]))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_pages_blocks_run_as_one_script(page, python):
    Path("page.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)))
    assert "oracle" in python("page.py")
