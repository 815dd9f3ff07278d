"""Rerun Chapter 10's slow experiments, and store them in simbook/datasets/results.

python -m tools.study                # every table
python -m tools.study certificates   # just this one
"""

import argparse
import time

import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from simbook.study import FOLDER
from tools.study.plan import TABLES


def write(name: str) -> None:
    """Recompute one table. If that fails, the stored one is left as it was."""
    start = time.process_time()
    with threadpool_limits(1):
        table = pd.DataFrame(tqdm(TABLES[name](), desc=name, unit=" rows", leave=False))
    path = FOLDER / f"{name}.csv"
    table.to_csv(path, index=False, float_format="%.5g", lineterminator="\n")
    seconds = time.process_time() - start
    print(f"{path.name}: {len(table)} rows, {seconds:.0f} CPU seconds", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.study", description="Recompute the tables of Chapter 10."
    )
    choices = ", ".join(TABLES)
    parser.add_argument("tables", nargs="*", help=f"any of {choices}; default: all")
    names = parser.parse_args().tables or list(TABLES)
    for name in names:
        if name not in TABLES:
            parser.error(f"there is no table {name!r}; choose from {choices}")
    for name in names:
        write(name)
    print("Now rerun the chapter: make refresh NOTEBOOKS='book/10*.ipynb'")


if __name__ == "__main__":
    main()
