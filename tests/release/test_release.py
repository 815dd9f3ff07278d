"""What users stored with any release still opens, and says what it said."""

import json
import pickle
import re
from importlib import import_module
from pathlib import Path

import pytest
import stored

import simbook
from simbook._stored.paths import MOVED

HERE = Path(__file__).parent
ANSWERS = {
    f"{path.parent.name}/{name}": answers
    for path in sorted(HERE.glob("*/answers.json"))
    for name, answers in json.loads(path.read_text("utf-8")).items()
}
# Print-outs may be reworded, but must keep every figure.
PRINTED = ("account", "ladder", "printed")


def opened(record):
    return pickle.loads((HERE / f"{record}.pickle").read_bytes())


def figures(printed):
    return set(re.findall(r"\d+\.\d+", str(printed)))


def assert_same(now, then):
    if isinstance(then, dict):
        assert now.keys() == then.keys()
        for key in then:
            if key in PRINTED:
                assert figures(then[key]) <= figures(now[key])
            else:
                assert_same(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_same(*pair)
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-9, abs=1e-12)
    else:
        assert now == then


def test_every_pickle_of_both_releases_is_asked():
    records = {f"{p.parent.name}/{p.stem}" for p in HERE.glob("*/*.pickle")}
    assert records == set(ANSWERS)
    assert {"71b52b7/report", "6d53160/report"} <= records


@pytest.mark.parametrize("record", ANSWERS)
@pytest.mark.parametrize("stored_again", [False, True])
def test_a_pickle_opens_and_answers_as_it_did(record, stored_again):
    found = opened(record)
    if stored_again:
        found = pickle.loads(pickle.dumps(found))
    _, ask = stored.CASES[record.split("/")[1]]
    assert_same(ask(found), ANSWERS[record])


@pytest.mark.parametrize("record", ["71b52b7/report", "6d53160/report"])
def test_a_stored_report_prints_every_figure_and_note_that_it_did(record):
    report, then = opened(record), ANSWERS[record]
    assert figures(then["account"]) <= figures(report._repr_html_())
    for note in then["notes"]:
        assert note in " ".join(repr(report).split())


@pytest.mark.parametrize("old", MOVED)
def test_an_old_path_leads_to_the_live_class_and_hides_no_module(old):
    module, _, name = old.rpartition(".")
    found = getattr(import_module(module), name)
    assert f"{found.__module__}.{found.__name__}" == MOVED[old]
    path = Path(simbook.__file__).parents[1].joinpath(*module.split("."))
    assert not path.with_suffix(".py").exists()
    assert not (path / "__init__.py").exists()
