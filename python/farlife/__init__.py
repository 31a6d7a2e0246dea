"""Conway's Game of Life and its relatives: jump any pattern any number of generations, exactly.

>>> import farlife
>>> farlife.Pattern("gosper-gun").advance(10**9).population
166666713
"""

import os as _os

from . import _farlife
from ._farlife import (
    Pattern,
    Search,
    __version__,
    builtin_patterns,
    configure,
    load,
    load_all,
    search,
)
from ._results import (
    Analysis,
    Census,
    Comparison,
    Details,
    Match,
    Object,
    Picture,
    Progress,
    Rect,
    Settings,
    Stream,
)

__all__ = [
    "Analysis",
    "Census",
    "Comparison",
    "Details",
    "Match",
    "Object",
    "Pattern",
    "Picture",
    "Progress",
    "Rect",
    "Search",
    "Settings",
    "Stream",
    "__version__",
    "builtin_patterns",
    "configure",
    "load",
    "load_all",
    "search",
]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(
        before=_farlife._before_fork,
        after_in_parent=_farlife._after_fork_in_parent,
        after_in_child=_farlife._after_fork_in_child,
    )
