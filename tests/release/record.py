"""Record a release: some pickles, and what those pickles say.

Check out the release in another folder, and run from this one

    PYTHONPATH=that/folder python record.py COMMIT

The record goes to the folder COMMIT, and is never edited afterwards.
"""

import json
import pickle
import sys
from pathlib import Path

import stored


def main(folder):
    folder.mkdir()
    lines = []
    for name, (make, ask) in stored.CASES.items():
        made = make()
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(made, protocol=4))
        lines.append(f"{json.dumps(name)}: {json.dumps(ask(made))}")
    (folder / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
