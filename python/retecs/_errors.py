"""Failed runs, and the text of an exception."""

from __future__ import annotations

import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from retecs._native import Error

if TYPE_CHECKING:
    from retecs._results import Results


class RunError(Error):
    """Some runs failed. The others are stored, and `results` has them."""

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results


def describe(error: BaseException) -> str:
    """Our own errors say all in their message. Any other gets its traceback, from the user's code on."""
    if isinstance(error, Error):
        return str(error)
    frames = error.__traceback__
    while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
        frames = frames.tb_next
    return "\n" + "".join(traceback.format_exception(type(error), error, frames)).rstrip()
