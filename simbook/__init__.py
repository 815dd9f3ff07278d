"""Regularised similarity learning and its guarantees, after Guo and Ying (2014).

The names on offer are listed in ``__init__.pyi``, where editors and mypy read them.
Each is imported when it is first used, so ``import simbook`` costs almost nothing.
"""

import sys

import lazy_loader

from simbook._stored import paths as _paths

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_paths.find_old_paths()

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    from simbook.display.solutions import SolutionGuard as _SolutionGuard

    _SolutionGuard(_shell)
