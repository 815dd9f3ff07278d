"""Real data sets, your own files, and distributions whose true risks are known."""

from simbook.datasets.real import NAMES, DatasetInfo, info, load
from simbook.datasets.synthetic import Finite, TwoBalls, xor
from simbook.tables.reading import read

__all__ = ["NAMES", "DatasetInfo", "Finite", "TwoBalls", "info", "load", "read", "xor"]
