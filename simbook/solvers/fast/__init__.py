"""The fast solver, best read in this order.

1. ``similarity`` reduces stage one to d unknowns, and sets aside the features that
   cannot matter.
2. ``problem`` states the reduced problem, its dual and the optimality conditions. Each
   norm's part in them is in ``constraints``.
3. ``interior_point`` is the loop, and ``newton`` one step of it.
4. ``many_rows`` sets aside the examples that cannot matter.
5. ``separator`` reduces stage two to the same problem, and ``vertex`` makes its
   solution sparse.

The (2,1) norm also needs ``simbook.norms.splits`` and ``implicit``, which can be taken
on trust at a first reading.
"""

from simbook.solvers.fast.separator import stage_two
from simbook.solvers.fast.similarity import stage_one

__all__ = ["stage_one", "stage_two"]
