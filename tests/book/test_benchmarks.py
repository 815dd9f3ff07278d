"""The benchmark compares like with like and reports honestly. Nothing is timed here."""

import pytest

import simbook as sb
from tools.benchmarks import baselines, cases, report
from tools.benchmarks.data import correlated_sample


@pytest.mark.parametrize("norm", sb.NORMS)
def test_the_baselines_solve_our_problems(norm):
    X, y = correlated_sample(60, 8)
    fit = sb.learn_similarity(X, y, norm=norm, lam=0.02)
    theirs = baselines.stage_one_in_cvxpy(X, y, norm, 0.02, "Clarabel")
    assert theirs == pytest.approx(fit.objective, rel=1e-6)
    theirs = baselines.stage_two_on_gram_matrix(X, y, fit.A)
    assert theirs == pytest.approx(sb.learn_separator(X, y, fit.A).objective, abs=1e-6)


def test_a_baseline_with_the_wrong_answer_does_not_win():
    best = baselines.fastest({"wrong": lambda: 2.0, "right": lambda: 1.0}, 1.0, limit=5)
    assert (best.name, best.finished) == ("right", True)
    assert not baselines.fastest({"wrong": lambda: 2.0}, 1.0, limit=5).finished


def test_a_ratio_shows_losses_and_lower_bounds():
    assert report.race(0.2, 0.05) == "0.2 (0.25×)"
    assert report.race(0.01234, 40, finished=False) == "0.012 (over 3,200×)"


@pytest.mark.parametrize("name", [*cases.TABLES, "machine"])
def test_writing_one_table_leaves_the_rest_of_the_page(name, tmp_path):
    page, before = tmp_path / "page.md", report.PAGE.read_text(encoding="utf-8")
    page.write_text(before, encoding="utf-8")
    report.write(name, report.table([["a", "b"], ["1", "2"]]), page)
    new = "| a | b |\n| --- | ---: |\n| 1 | 2 |"
    head, tail = page.read_text(encoding="utf-8").split(new)
    assert before.startswith(head) and before.endswith(tail)
    assert "<!--" not in before[len(head) : -len(tail)]


def test_the_bound_is_timed_in_fits(monkeypatch):
    times = iter([2.0, 0.5])
    monkeypatch.setattr(cases, "cpu_seconds", lambda work: (next(times), work()))
    X, y = correlated_sample(60, 8)
    assert cases._bound_against_fit(X, y, "l1") == "0.5 (0.25 fits)"


def test_the_mean_speed_is_geometric_and_over_the_larger_sets(monkeypatch):
    times = {683: 99.0, 2000: 1.0, 3186: 16.0}
    monkeypatch.setattr(sb.datasets, "NAMES", ("breast", "fashion", "splice"))
    monkeypatch.setattr(cases, "_whole_fits", lambda X, y: (times[len(y)], [2.0] * 4))
    assert list(cases.real_sets())[-1][2:] == ["2×"] * 4
