"""From raw rows to a classifier with a guarantee.

:class:`simbook.CertifiedClassifier` gives one model and one promise.
:func:`simbook.certify` compares the bounds of Chapter 9 on one table.
"""

from simbook.certification._certified import CertifiedClassifier
from simbook.certification._default import TwoStageClassifier
from simbook.certification.ladder import CertifiedModel, Model, Report, certify

__all__ = [
    "CertifiedClassifier",
    "CertifiedModel",
    "Model",
    "Report",
    "TwoStageClassifier",
    "certify",
]
