"""Steps that bring the state of a stored object up to date, when it is loaded.

A class calls its step from ``__setstate__``, and may then rely on every attribute. A
step leaves a state that is already up to date as it is.
"""

from typing import Any

State = dict[str, Any]
