"""Open a file, tell its format from its contents, and hand it to the right parser."""

import io
import re
from functools import cache
from itertools import islice
from pathlib import Path

import chardet
from sklearn.datasets import load_svmlight_file

from simbook.tables.cells import Stored
from simbook.tables.frames import LIBSVM_SPAN
from simbook.tables.reading import arff, delimited, layout, workbook
from simbook.tables.reading.table import (
    MAX_BYTES,
    Column,
    Request,
    Table,
    check_bytes,
    check_shape,
)

_SAVE_AS = "Save the table as CSV or xlsx."
_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": f"an old (xls) or password-protected workbook. {_SAVE_AS}",
    b"%PDF-": f"a PDF. {_SAVE_AS}",
    b"PAR1\x15": "a Parquet file. Load it with pandas.read_parquet.",
    b"\x93NUMPY": "a NumPy file. Load it with numpy.load.",
    (b"\x1f\x8b", b"BZh91", b"\xfd7zXZ"): "a compressed archive. Unpack it first.",
}
_MARKUP = re.compile(r'\s*(<[!?]|<html|<table|\{\\rtf|\{\s*"|\[\s*[\[{])', re.I)
# A label and index:value pairs. With no label, 10:30 11:45 is more likely two times.
_LIBSVM = re.compile(
    r"([-+\d.,]+\s+|(?!(\d\d?:[0-5]\d\s*)+$))(qid:\d+\s+)?\d+:[^\s:]+(\s+\d+:[^\s:]+)*"
)
_UNICODE = ["ascii", "utf-8", "utf-8-sig"]
_UNICODE += [f"utf-{bits}{end}" for bits in (16, 32) for end in ("", "-le", "-be")]
_CODE_PAGES = [f"cp{number}" for number in (*range(1250, 1258), 866, 874, 932, 949)]
_CODE_PAGES += ["koi8-r", "gb18030", "big5hkscs", "euc_jis_2004"]
#: With only a sign or a few Western words to go by, chardet is less sure than this.
_REAL_EVIDENCE = 0.02
_CURE = (
    "Save the file as UTF-8, or name its encoding: for example encoding='cp1252' "
    "(Western), 'cp1250' (Central European), 'cp1251' (Cyrillic), 'gbk' or 'utf-16-le'."
)


def open_table(
    path: Path, encoding: str | None, sheet: str | None, request: Request
) -> Table:
    """Return the table. Options meant for a file of another format are ignored."""
    content = _contents(path)
    if content.startswith(b"PK\x03\x04"):
        return layout.find_table(workbook.rows(content, sheet, request.notes), request)

    if sheet and request.target is not False:
        raise ValueError("this is a text file, so leave out sheet=.")
    text = _decode(content, encoding, request.notes)
    if _MARKUP.match(text):
        raise ValueError(f"this looks like JSON, HTML, XML or rich text. {_SAVE_AS}")
    lines = text.split("\n")
    if arff.recognises(lines):
        return arff.table(lines)
    if request.separator is None and _is_libsvm(lines):
        return _libsvm(lines, request.target is not False)
    rows, request.separator = delimited.rows(lines, request.separator)
    return layout.find_table(rows, request)


def _contents(path: Path) -> bytes:
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {str(path.absolute())!r}. In Binder, upload it first."
        )
    if not path.is_file():
        raise ValueError("this is a folder or a device. Give the path of a file.")
    check_bytes(path.stat().st_size, "the file")
    content = path.read_bytes()
    for signature, description in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise ValueError(f"this is {description}")
    return content


def _encoding(content: bytes) -> str:
    """Return a form of Unicode or else the Western code page, or refuse another."""
    found = chardet.detect(
        content,
        max_bytes=MAX_BYTES,
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
    )
    if (name := found["encoding"] or "cp1252") in _UNICODE:
        return name
    text = content.decode(name, "replace")
    words = {word[0] for word in re.finditer(r"\w+", text) if not word[0].isascii()}
    # Málaga is the same in several code pages, and then it does not matter which.
    differs = text != content.decode("cp1252", "replace")
    if differs and len(words) > 1 and found["confidence"] > _REAL_EVIDENCE:
        raise ValueError(
            "this is neither Unicode nor Western European text. Pass encoding="
            f"{name!r}, which is the likeliest, and check the words that you get. Or "
            "save the file as UTF-8."
        )
    return "cp1252"


def _decode(content: bytes, encoding: str | None, notes: list[str]) -> str:
    """Return the text, with Unix line ends and without invisible characters."""
    used = encoding or _encoding(content)
    try:
        text = content.decode(used)
    except (LookupError, UnicodeDecodeError) as error:
        raise ValueError(f"this cannot be read as text ({error}). {_CURE}") from None
    text = re.sub("\r\n?", "\n", re.sub("[\u200b\ufeff]", "", text)).rstrip("\x00\x1a")
    if control := re.search(r"[\x00-\x08]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(
            f"line {line} has a control character, {control[0]!r}. Delete it if it is "
            f"a stray one. {_CURE}"
        )
    if not encoding and used == "cp1252" and not text.isascii():
        shown = next(line for line in text.split("\n") if not line.isascii())[:80]
        notes.append(f"this is not Unicode. As Windows-1252 it has {shown!r}. {_CURE}")
    return text


def _is_libsvm(lines: list[str]) -> bool:
    """Say whether most of the first lines have pairs. A label alone is no evidence."""
    examples = (line.partition("#")[0].strip() for line in lines)
    sample = list(islice((line for line in examples if len(line.split()) > 1), 20))
    return 2 * sum(bool(_LIBSVM.fullmatch(line)) for line in sample) > len(sample)


def _libsvm(lines: list[str], needs_labels: bool) -> Table:
    """Read ``label index:value ...`` with scikit-learn, which insists on a label."""
    if not needs_labels:
        lines = [re.sub(r"^\s*(?=\w+:)", "0 ", line) for line in lines]
    file = io.BytesIO("\n".join(lines).encode())
    try:
        X, y = load_svmlight_file(file, zero_based=True)
    except (ValueError, OverflowError) as error:
        line = file.getvalue()[: file.tell() - 1].count(b"\n") + 1
        raise ValueError(
            f"line {line} should be a numerical label and then index:value pairs "
            f"({error}). Correct it, or pass target=False if the file has no labels, "
            "or separator=' ' if it is a plain table."
        ) from None
    first, last = (0 if 0 in X.indices else 1), X.shape[1] - 1
    check_shape(len(y), last - first + 2)
    names = [*(f"feature {k}" for k in range(first, last + 1)), "label"]
    numbers = [n for n, line in enumerate(lines, 1) if line.partition("#")[0].strip()]
    columns = []
    for name, values in zip(names, [*X.toarray().T[first:], y], strict=True):
        stored = cache(Stored.of)  # one string for each distinct value
        columns.append(Column(name, list(map(stored, values.tolist())), numbers))
    return Table(columns, columns[-1], {LIBSVM_SPAN: (first, last)})
