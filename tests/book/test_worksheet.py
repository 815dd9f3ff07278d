"""Chapter 11 promises that changing one cell is enough to use your own files."""

import pickle

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest

import simbook as sb
from tools.contents import BOOK

pytestmark = pytest.mark.slow


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the part of the chapter that uses the reader's files, in their folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)

    def draw(fig, alt):
        fig.draw_without_rendering()
        plt.close(fig)

    monkeypatch.setattr(sb.plots, "show", draw)

    found = {}

    def run(data_file, new_file=None, id_column=None, group_column=None, **reading):
        mine = {
            "data_file": data_file,
            "new_file": new_file or data_file,
            "target": "fate",
            "id_column": id_column,
            "group_column": group_column,
        }
        for cell in nbformat.read(BOOK / "11-your-own-data.ipynb", 4).cells:
            if cell.source.startswith("def clinic"):
                break
            if cell.source.startswith("data_file ="):
                found.update(mine)
            elif cell.cell_type == "code":
                exec(cell.source, found)
            if cell.source.startswith("# One set of options"):
                found["reading"] |= reading
            if "folder.mkdir()" in cell.source:
                found["saving"] = cell.source
        assert found["seed"] == 1  # the fixed seed is for the example alone
        return found

    yield run
    found["scratch"].cleanup()


def plants(rows, labels, seed=0):
    """The label follows from the water and the soil, with no noise."""
    rng = np.random.default_rng(seed)
    soil, water = rng.choice(["clay", "sand", "peat"], rows), rng.normal(size=rows)
    level = np.digitize(water + 2 * (soil == "peat"), [0, 1.5][: len(labels) - 1])
    table = pd.DataFrame({"fate": np.take(labels, level), "soil": soil})
    table["water"] = np.where(rng.random(rows) < 0.03, np.nan, water)
    return table


def cells_of(path):
    return list(openpyxl.load_workbook(path).active.rows)


def test_three_classes_and_a_second_file_whose_text_stays_text(run, tmp_path):
    labels = ["=1+1", "_under $5", "$5_$ and up"]
    first, second = plants(200, labels), plants(40, labels, seed=1)
    first["tag"] = [f"{n:03}" for n in range(200)]
    second["tag"] = ["007", "=A1", "#REF!", "1e5"] * 10
    second["=note"] = "@home\x0band away"
    first.to_csv("plants.csv", index=False)
    second.drop(columns="fate").iloc[:, ::-1].to_csv("new.csv", index=False)

    found = run("plants.csv", "new.csv", id_column="tag")
    assert list(found["X"]) == ["soil", "water"]
    assert set(found["recalls"].index) == set(labels)
    assert found["default"].delta + found["yours"].delta == found["delta"]
    assert found["clf"].bound_ == min(found["bounds"]) < found["guessing"]

    header, *rows = cells_of(tmp_path / "results-1/predictions.xlsx")
    assert [cell.value for cell in header[:3]] == ["predicted", "=note", "tag"]
    assert [row[2].value for row in rows] == second["tag"].tolist()
    assert {cell.data_type for row in [header, *rows] for cell in row[:3]} == {"s"}
    written = [row[0].value for row in rows]
    assert np.mean(written != second["fate"]) <= found["clf"].bound_
    model = pickle.loads((tmp_path / "results-1/model.pickle").read_bytes())
    assert model.predict(second).tolist() == written


def test_a_small_workbook_is_read_and_no_file_is_replaced(run, tmp_path):
    plants(45, [0, 1]).assign(predicted=np.arange(45) % 3).to_excel(
        "predictions.xlsx", index=False
    )
    (tmp_path / "results-1").mkdir()
    (tmp_path / "results-1/model.pickle").write_text("last week's model")
    (tmp_path / "results-2").write_text("not a folder")
    before = {p: p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()}

    run("predictions.xlsx")
    assert {path: path.read_bytes() for path in before} == before
    header, *rows = cells_of(tmp_path / "results-3/predictions.xlsx")
    assert [cell.value for cell in header].count("predicted") == 2
    assert {row[0].value for row in rows} == {0, 1}


def test_groups_stay_whole_and_a_class_of_one_row_is_listed(run):
    table = plants(120, ["dead", "alive"]).assign(pot=np.arange(120) // 3)
    table.loc[0, "fate"] = "eaten"
    table.to_csv("plants.csv", index=False)

    found = run("plants.csv", group_column="pot")
    assert "pot" not in found["X"]
    for model in (found["default"], found["yours"]):
        assert model.certificate_.m == 20
        assert set(table["pot"][model.held_out_].value_counts()) == {3}
    assert found["recalls"].loc["eaten", "bound"] == 0


def test_options_reach_both_files_and_saving_again_replaces_nothing(run, tmp_path):
    first, second = plants(120, ["dead", "alive"]), plants(40, ["dead", "alive"], 1)
    second.loc[::8, "water"] = np.nan
    for name, table in [("plants.csv", first), ("new.csv", second)]:
        table["bed"] = [f"{n % 4:03}" for n in range(len(table))]
        table.to_csv(name, index=False, na_rep="-77")

    found = run("plants.csv", "new.csv", missing=[-77])
    assert found["new"]["water"].isna().equals(second["water"].isna())
    _, *rows = cells_of(tmp_path / "results-1/predictions.xlsx")
    assert [row[-1].value for row in rows] == second["bed"].tolist()
    assert rows[1][-2].value == pytest.approx(second["water"][1])
    assert "so quote 95%" in (tmp_path / "results-1/certificate.txt").read_text("utf-8")

    saved = {path: path.read_bytes() for path in (tmp_path / "results-1").iterdir()}
    found["clf"] = found["yours" if found["clf"] is found["default"] else "default"]
    exec(found["saving"], found)
    assert {path: path.read_bytes() for path in saved} == saved
    assert (tmp_path / "results-2/model.pickle").exists()


def test_an_id_that_repeats_is_not_hidden_from_the_checks(run):
    table = plants(60, ["dead", "alive"]).assign(pot=np.arange(60) // 2)
    table.to_csv("plants.csv", index=False)
    with pytest.raises(ValueError, match="Set group_column = 'pot'"):
        run("plants.csv", id_column="pot")


def test_a_file_whose_rows_were_copied(run):
    pd.concat([plants(80, ["dead", "alive"])] * 2).to_csv("plants.csv", index=False)
    assert run("plants.csv")["clf"].certificate_.m < 40


def test_it_stops_if_every_row_has_a_copy_among_the_learning_rows(run):
    pd.concat([plants(80, ["dead", "alive"])] * 15).to_csv("plants.csv", index=False)
    with pytest.raises(ValueError, match="No row could be counted"):
        run("plants.csv")
