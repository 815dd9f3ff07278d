"""Notes on columns that would make poor features."""

import pandas as pd
import pytest

from simbook.tables import doubts
from simbook.tables.columns import learn_columns


@pytest.mark.parametrize(
    ("cells", "remark"),
    [
        ([f"the parcel came {k} days later than promised" for k in range(20)], "free"),
        ([f"Smith, Mr. John {k}" for k in range(20)], "row id"),
        (["1", "2", "3A"] * 7, "declare them"),
    ],
)
def test_sentences_names_and_codes_each_get_their_own_advice(cells, remark):
    table = pd.DataFrame({"c": cells})
    (note,) = doubts.on_columns(learn_columns(table), table)
    assert remark in note
