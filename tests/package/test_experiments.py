"""Repeated experiments: independent, reproducible, and the same on any workers."""

import io
import sys
from functools import partial

import joblib
import numpy as np
import pytest

import simbook as sb
from simbook.support import progress


def make_experiment():
    """Build the experiment in a closure, as a notebook would, so it goes by value."""

    def largest_eigenvalue(rng):
        X = rng.normal(size=(300, 40))
        return float(np.linalg.eigvalsh(X.T @ X)[-1])

    return largest_eigenvalue


def test_repetitions_use_the_seeds_that_numpy_spawns():
    seeds = np.random.SeedSequence(7).spawn(5)
    expected = [np.random.default_rng(seed).random() for seed in seeds]
    assert sb.repeat(lambda rng: rng.random(), 5, random_state=7) == expected


def test_no_two_repetitions_or_seeds_share_random_numbers():
    draws = [sb.repeat(lambda rng: rng.random(), 50, seed) for seed in (0, 1)]
    assert len(set(draws[0] + draws[1])) == 100


def test_a_longer_run_extends_a_shorter_one():
    assert sb.repeat(make_experiment(), 6)[:2] == sb.repeat(make_experiment(), 2)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_the_numbers_do_not_depend_on_n_jobs(backend):
    with joblib.parallel_config(backend=backend):
        in_parallel = sb.repeat(make_experiment(), 8, n_jobs=2)
    assert in_parallel == sb.repeat(make_experiment(), 8)


def test_a_dask_cluster_gives_the_same_numbers():
    from dask.distributed import Client, LocalCluster, get_worker

    def experiment(rng):
        return make_experiment()(rng), get_worker().address

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        ) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        values, addresses = zip(*sb.repeat(experiment, 8, n_jobs=-1), strict=True)
    assert list(values) == sb.repeat(make_experiment(), 8)
    assert all(address.startswith("tcp://127.0.0.1") for address in addresses)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def impatient(monkeypatch):
    """Bars that show at once, outside a notebook, whatever the environment says."""
    monkeypatch.setattr(
        progress, "_bar", partial(progress._bar, delay=0, disable=False)
    )
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)


@pytest.mark.parametrize(("stream", "shown"), [(Terminal, True), (io.StringIO, False)])
def test_a_terminal_gets_a_bar_and_a_file_does_not(
    impatient, monkeypatch, stream, shown
):
    monkeypatch.setattr(sys, "stderr", stream())
    sb.repeat(lambda rng: 0, 4)
    assert ("0/4" in sys.stderr.getvalue()) == shown


def test_a_notebook_gets_bars_on_one_line_and_nothing_pink(
    impatient, monkeypatch, capsys
):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    sb.SimilarityClassifier(lam="cv").fit([[-1.0], [1.0]] * 5, [0, 1] * 5)
    printed = capsys.readouterr()
    assert "Choosing λ" in printed.out and "Newton steps" in printed.out
    assert "\n" not in printed.out and printed.out.endswith(" \r")
    assert printed.err == ""


def test_short_work_shows_no_bar(monkeypatch):
    monkeypatch.setattr(progress, "_bar", partial(progress._bar, disable=False))
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert list(progress.progress(range(3), "Steps")) == [0, 1, 2]
    assert sys.stderr.getvalue() == ""


def test_the_environment_turns_bars_off(monkeypatch):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert progress.progress(range(3), "Steps").disable  # conftest.py sets TQDM_DISABLE


def test_the_clock_shows_during_a_call_and_stops_with_it(impatient, monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyError), progress.clock("Solving"):
        raise KeyError
    assert "Solving" in sys.stderr.getvalue()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0.5, 3), "without calling it"),
        ((print, 0), "n must be"),
        ((print, 2.5), "n must be an integer"),
        ((print, 2, -1), "random_state"),
        ((print, 2, "seed"), "random_state"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        sb.repeat(*arguments)
