"""The conventions of a chapter. Each rule yields one message for each breach."""

import re
from collections import defaultdict

from conventions import EQUATION_TAG, STATEMENTS, opening, unmarked

from tools.refresh import WIDGET_VIEW

FORBIDDEN_OUTPUT = {
    "a path": r"(?<![\w.)])/(?:home|Users|root|tmp|work|usr|opt|var)/|\b[A-Z]:\\\\?\w"
    r"|site-packages",
    "an object's address": r"\b0x[0-9a-f]{6,}",
    "a timing": r"Wall time|CPU times|per loop|\d(?:it/s|s/it)",
    "a warning": r":\d+: \w*Warning",
    "a Matplotlib object (use sb.plots.show)": r"<Figure size|<Axes|<matplotlib\.",
}
EXCUSE = re.compile(r"(?i)nbval.(skip|ignore|raises)|skip-execution|raises-exception")
EXERCISE_KIND = re.compile(r"\*\((Proof|Code|Experiment)\)\*")


def kind(cell):
    start = opening(cell.source) if cell.cell_type == "markdown" else None
    return start.kind if start else None


def where(cell):
    return f"the cell opening {unmarked(cell.source).strip()[:50]!r}"


def is_solution_code(cell):
    return "solution" in cell.metadata.get("tags", [])


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def prose(cells):
    return [cell for cell in cells if cell.cell_type == "markdown"]


def is_slider(output):
    return "simbook-slider" in output.get("data", {}).get("text/html", "")


def is_figure(output):
    images = [mime for mime in output.get("data", {}) if mime.startswith("image/")]
    return bool(images) or is_slider(output)


def text_of(output):
    data = output.get("data", {})
    texts = [value for mime, value in data.items() if mime.startswith("text/")]
    return re.sub(r"base64,[\w+/=]+", "", "\n".join([output.get("text", ""), *texts]))


def with_next(cells):
    return zip(cells, [*cells[1:], None], strict=True)


def every_cell_ran_in_order(notebook):
    for count, cell in enumerate(code(notebook.cells), start=1):
        if cell.execution_count != count:
            yield f"Not run, or run out of order: {where(cell)}. Use tools.refresh."
        if EXCUSE.search(" ".join([cell.source, *cell.metadata.get("tags", [])])):
            yield f"Excused from nbval: {where(cell)}."


def outputs_are_clean(notebook):
    for cell in code(notebook.cells):
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                yield f"An error or a warning is stored in {where(cell)}."
            if WIDGET_VIEW in output.get("data", {}):
                yield f"A widget is stored in {where(cell)}. Use tools.refresh."
            for name, pattern in FORBIDDEN_OUTPUT.items():
                if re.search(pattern, text_of(output)):
                    yield f"The output of {where(cell)} holds {name}."
        if cell.source.rstrip().endswith(";"):
            yield f"nbval ignores the final semicolon of {where(cell)}."


def metadata_is_minimal(notebook):
    if extra := set(notebook.metadata) - {"kernelspec", "language_info"}:
        yield f"Stray metadata {sorted(extra)}. Use tools.refresh."


def figures_have_alt_text_and_captions(notebook):
    for cell, following in with_next(notebook.cells):
        figures = [output for output in cell.get("outputs", []) if is_figure(output)]
        for output in figures:
            alt = output.metadata.get("image/png", {}).get("alt")
            if not alt and not is_slider(output):
                yield f"No alt text in {where(cell)}. Use sb.plots.show."
        captioned = following is not None and kind(following) == "figure"
        exempt = is_solution_code(cell) or "nbgrader" in cell.metadata
        if figures and not captioned and not exempt:
            yield f"No **Figure N.** caption follows {where(cell)}."
        if captioned and not figures:
            yield f"No figure comes just before {where(following)}."


def exercises_have_solutions(notebook):
    for cell, following in with_next(notebook.cells):
        if kind(cell) == "exercise":
            if not EXERCISE_KIND.search(cell.source):
                yield f"No *(Proof)*, *(Code)* or *(Experiment)* in {where(cell)}."
            if following is None or kind(following) != "solution":
                yield f"No folded solution follows {where(cell)}."
        if kind(cell) == "solution" and not cell.source.rstrip().endswith("</details>"):
            yield f"No closing </details> in {where(cell)}."
        follows_solution = kind(cell) == "solution" or is_solution_code(cell)
        if following and is_solution_code(following) and not follows_solution:
            yield f"No solution comes just before {where(following)}."


def markdown_is_plain(notebook):
    if not notebook.cells or not notebook.cells[0].source.startswith("# "):
        yield "The first cell must open with the title."
    for cell in prose(notebook.cells):
        if re.search(r"^(```|:::)\{|\{(ref|eq|cite|doc|numref)\}`", cell.source, re.M):
            yield f"JupyterLab cannot show the MyST syntax in {where(cell)}."
        text = re.sub(r"```.*?```", "", cell.source, flags=re.S)
        if kind(cell) and re.search(r"^#+ ", text, re.M):
            yield f"A heading needs a cell outside the box of {where(cell)}."
        if re.search(r"\S.*\$\$|\$\$.*\S", text):
            yield f"$$ needs a line of its own in {where(cell)}."
        if re.search(r"[\x00-\x08\x0b-\x1f]", text):
            yield f"A control character (a lost backslash?) is in {where(cell)}."


NOTEBOOK_RULES = [
    every_cell_ran_in_order,
    outputs_are_clean,
    metadata_is_minimal,
    figures_have_alt_text_and_captions,
    exercises_have_solutions,
    markdown_is_plain,
]


def numbering_runs_on(chapter, cells):
    """Numbers such as 4.1, 4.2 count up. The paper's own numbers have no dot."""
    counters = defaultdict(list)
    for cell in prose(cells):
        counters["equation"] += EQUATION_TAG.findall(cell.source)
        if (start := opening(cell.source)) and start.number:
            counter = "statement" if start.kind in STATEMENTS else start.kind
            counters[counter].append(start.number)
    for counter, numbers in counters.items():
        if counter in ("statement", "equation"):  # these may be restated
            own = [number for number in numbers if number.startswith(f"{chapter}.")]
            numbers = list(dict.fromkeys(own)) if counter == "statement" else own
        expected = [f"{chapter}.{n}" for n in range(1, len(numbers) + 1)]
        if numbers != expected:
            yield f"The {counter}s are numbered {numbers}, not {expected}."


def tally(cells):
    outputs = [output for cell in code(cells) for output in cell.outputs]
    kinds = [kind(cell) for cell in cells]
    return {
        "exercises": kinds.count("exercise"),
        "figures": kinds.count("figure"),
        "sliders": sum(map(is_slider, outputs)),
    }


def chapter_is_full(chapter, cells):
    count = tally(cells)
    for name, least in {"exercises": 6, "figures": 5}.items():
        if count[name] < least:
            yield f"Chapter {chapter} has {count[name]} {name}, and needs {least}."
    exercises = " ".join(cell.source for cell in cells if kind(cell) == "exercise")
    for missing in {"Proof", "Code", "Experiment"} - {
        *EXERCISE_KIND.findall(exercises)
    }:
        yield f"Chapter {chapter} has no exercise marked *({missing})*."


# The pages of each, by how their names start.
NEED_A_LIVE_FIGURE = ["tour", *(f"{number:02}" for number in range(1, 11)), "a4"]


def has_a_live_figure(name, cells):
    if not tally([cell for cell in cells if not is_solution_code(cell)])["sliders"]:
        yield f"No page of book/{name}* has a live figure. Use sb.explore."


def words_of_prose(cells):
    """Count words, leaving out formulas, code, markup and the targets of links."""
    text = "\n".join(cell.source for cell in prose(cells))
    skipped = r"```.*?```|\$\$.*?\$\$|\$[^$]*\$|<[^>\n]*>|\]\([^)]*\)"
    words = re.sub(skipped, " ", text, flags=re.S).split()
    return sum(bool(re.search("[A-Za-z]", word)) for word in words)


def contents_match_pages(listed, pages):
    for name in sorted(set(pages) - set(listed)):
        yield f"{name} is missing from _toc.yml."
    for name in sorted(set(listed) - set(pages)):
        yield f"_toc.yml lists {name}, which has no page."
