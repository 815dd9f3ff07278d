"""The classes that pickles name by an old path, and where each is now."""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

# Each row is for one class, of a module that no longer exists.
MOVED = {
    "simbook.certificates._certificate.Certificate": "simbook.results.Certificate",
    "simbook.certification._encoding.CategoryColumn": "simbook._stored.first_cells.CategoryColumn",
    "simbook.certification._encoding.Encoder": "simbook.certification.ladder._model.Encoder",
    "simbook.certification._encoding.NumberColumn": "simbook._stored.first_cells.NumberColumn",
    "simbook.certification._first_encoding.CategoryColumn": "simbook._stored.first_cells.CategoryColumn",
    "simbook.certification._first_encoding.NumberColumn": "simbook._stored.first_cells.NumberColumn",
    "simbook.certification._model.Model": "simbook.certification.ladder._model.Model",
    "simbook.certification._recall.Recall": "simbook.certification.counting.Recall",
    "simbook.certification._report.CertifiedModel": "simbook.certification.ladder._report.CertifiedModel",
    "simbook.certification._report.Report": "simbook.certification.ladder._report.Report",
    "simbook.certification._sphere.Encoder": "simbook.certification.ladder._model.Encoder",
    "simbook.certification._summary.Summary": "simbook.certification.summary.Summary",
    "simbook.datasets._catalogue.DatasetInfo": "simbook.datasets.real.DatasetInfo",
    "simbook.norms.frobenius.Frobenius": "simbook.norms.built_in.Frobenius",
    "simbook.norms.l1.L1": "simbook.norms.built_in.L1",
    "simbook.norms.l21.L21": "simbook.norms.built_in.L21",
    "simbook.norms.trace.Trace": "simbook.norms.built_in.Trace",
    "simbook.support.losses.Loss": "simbook.bounds.Loss",
    "simbook.support.results.Bound": "simbook.results.Bound",
    "simbook.support.results.UniformBound": "simbook.results.Bound",
    "simbook.support.suprema.NotABound": "simbook.rademacher.NotABound",
}
OLD_MODULES = {path.rpartition(".")[0] for path in MOVED}


class OldModules(MetaPathFinder, Loader):
    """Answer the import of an old module with one that holds just its classes."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in OLD_MODULES else None

    def exec_module(self, module: ModuleType) -> None:
        for old, new in MOVED.items():
            home, _, name = old.rpartition(".")
            if home == module.__name__:
                setattr(module, name, resolve_name(new))


def find_old_paths() -> None:
    # First, so that a file left over from an earlier installation cannot answer.
    sys.meta_path.insert(0, OldModules())
