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

Many features
-------------
With a million features, one d x d matrix would fill eight terabytes. We need none, for
four reasons.

*The answer is small.* The Frobenius and trace solutions have rank two at most, and are
kept as factors. The other two are kept as sparse matrices, unless (2,1) uses over 2,000
features, when it too is factored. These forms are returned when ``X`` is sparse or has
over 5,000 columns.

*Most features can be left out.* The Frobenius and trace norms drop empty columns and,
on dense data, work in the span of the examples. The sparse norms solve on a working
set, starting from the features with the largest signed means. Then they compute v, the
signed mean weighted by beta, on all the features, add those that break the dual
constraint, and solve again. When none does, beta is feasible for the whole problem, and
certifies the answer. Stage two finds its landmarks likewise.

*A step needs only products.* When over 400 features remain, ``newton`` solves for the
change in beta by conjugate gradients, which only multiply vectors by the data. The L1
norm is the exception: its systems are too badly conditioned.

*The gap needs only two vectors.* It rests on the dual norm of S, the symmetrised outer
product of v and the signed mean mu. For Frobenius and trace that has a formula. For L1,
the entries of a row of S are the values of one linear function at the points
(mu[l], v[l]), so the largest in size is at a corner of their convex hull. For (2,1), a
row that is still short when doubled can take the whole of each sum S[k, l] + S[l, k],
and drop out of the split. If many rows remain, the fractions of the split are
interpolated, with an allowance for the error that is tested but not proved.
"""

from simbook.solvers.fast.separator import stage_two
from simbook.solvers.fast.similarity import stage_one

__all__ = ["stage_one", "stage_two"]
