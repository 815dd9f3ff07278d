""":func:`simbook.certify`, which sets the bounds of Chapter 9 side by side."""

from simbook.certification.ladder._model import Model
from simbook.certification.ladder._procedure import certify
from simbook.certification.ladder._report import CertifiedModel, Report

__all__ = ["CertifiedModel", "Model", "Report", "certify"]
