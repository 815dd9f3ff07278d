"""Steps that bring the state of a stored object up to date, when it is loaded.

A class calls its step from ``__setstate__``, and may then rely on every attribute. A
step leaves a state that is already up to date as it is.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

State = dict[str, Any]


def similarity_classifier(state: State) -> State:
    """Replace the extreme rows of a fit by the few numbers that its bounds need."""
    if "_extreme_rows" not in state:
        return state
    state = dict(state)
    rows = state.pop("_extreme_rows")
    state["_longest"] = np.sqrt((rows * rows).sum(axis=1).max())
    if "_ranges" not in state:  # the rows then held the extremes of every column
        state["_ranges"] = np.array([rows.min(axis=0), rows.max(axis=0)])
    # The loss of stage one is no smaller than that of stage two.
    state.setdefault("_training_loss", state["_empirical_error"])
    state["_constant_loss"] = None  # the shares of the classes were not kept
    return state | {"_columns": [], "cv_lams_": np.empty(0), "cv_losses_": np.empty(0)}


def certified_classifier(state: State) -> State:
    """An older fit kept no description of its rows, so new ones go unchecked."""
    fitted = {"_profile": None} if "estimator_" in state else {}
    return {"strict": True} | fitted | state


def ladder_model(state: State) -> State:
    """Likewise for a model of ``certify``. One that only warned goes on doing so."""
    kept = {name: value for name, value in state.items() if name != "_lenient"}
    return {"strict": state.get("_lenient") == set(), "_profile": None} | kept


def two_stage_classifier(state: State) -> State:
    """At 6d53160 each class had a scorer of its own, with its own centres."""
    if "_scorers" not in state:
        return state
    state = dict(state, n_learnt_=None)
    scorers = state.pop("_scorers")
    heights = [scorer.heights[:, None] for scorer in scorers]
    centres = np.vstack([scorer.centres for scorer in scorers])
    linear = state["gamma_"] is None
    state["_scorer"] = replace(
        scorers[0],
        centres=np.empty((0, centres.shape[1])) if linear else centres,
        heights=np.hstack(heights) if linear else sparse.block_diag(heights, "csc"),
        offset=np.array([scorer.offset for scorer in scorers]),
    )
    state["encoder_"].set_output(transform="default")
    return state
