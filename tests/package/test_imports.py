import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import simbook

PACKAGE = Path(simbook.__file__).parent
ROOT = PACKAGE.parent


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}

# A part of the package may import only from the layers above its own.
LAYERS = [
    {"_stored", "support"},
    {"domains", "results"},
    {"norms"},
    {"hypotheses", "similarity"},
    {"rademacher"},
    {"bounds"},
    {"certificates", "solvers"},
    {"classifier", "related"},
    {"tables"},
    {"certification", "datasets", "display", "experiments"},
    {"coursework", "plots", "study"},
    {"__init__"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def names_imported_by(path):
    names = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    return [name for name in names if name.startswith("simbook.")]


def modules_loaded_by(code):
    script = f"import sys, simbook as sb; {code}; print(*sys.modules)"
    return set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )


def test_imports_run_one_way():
    for path in MODULES.values():
        if path.parent.name == "_stored" and path.stem not in ("paths", "states"):
            continue  # only a pickle leads to these
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for other in {name.split(".")[1] for name in names_imported_by(path)} - {part}:
            assert DEPTH[other] < DEPTH[part], f"{path.name} imports {other}"


def test_only_the_study_and_the_init_files_reach_certify():
    for module, path in MODULES.items():
        if not (path.stem == "__init__" or {"ladder", "study"} & {*module.split(".")}):
            for name in names_imported_by(path):
                assert not {"ladder", "certify"} & {*name.split(".")}, module


def test_no_modules_import_each_other_in_a_circle():
    needs = {
        module: {
            name if name in MODULES else name.rpartition(".")[0]
            for name in names_imported_by(path)
        }
        for module, path in MODULES.items()
    }
    assert set(TopologicalSorter(needs).static_order()) == set(MODULES)


@pytest.mark.parametrize("folder", ["simbook", "tools"])
def test_no_private_name_is_taken_from_another_folder(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for name in names_imported_by(path):
            owner, is_private, _ = name.partition("._")
            if is_private and not name.startswith("simbook._stored"):
                home = MODULES[owner].parent
                assert path.parent == home, f"{path.name} takes {name}"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("pass", {"scipy", "pandas", "sklearn"}),
        ("sb.bounds.classifier_bound", {"pandas", "sklearn"}),
        ("sb.SimilarityClassifier", set()),
    ],
)
def test_a_name_loads_only_what_it_needs(code, unwanted):
    loaded = modules_loaded_by(code)
    assert not (unwanted | {"cvxpy", "matplotlib"}) & loaded


def test_a_name_inside_a_wing_is_reached_with_nothing_else_loaded():
    assert "simbook.support.matrices" in modules_loaded_by(
        "sb.support.matrices.Factored"
    )


def test_every_name_on_offer_is_listed_and_loads():
    assert {"certify", "plots", "explore"} <= set(dir(simbook))
    assert all(getattr(simbook, name) is not None for name in simbook.__all__)
