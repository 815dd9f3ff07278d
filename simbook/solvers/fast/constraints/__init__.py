"""Each norm's part in the fast solver; ``base`` says what that part is."""

from simbook.norms import L1, L21, Frobenius, Norm, Trace
from simbook.solvers.fast.constraints.base import NormConstraints
from simbook.solvers.fast.constraints.l1 import L1Constraints
from simbook.solvers.fast.constraints.l21 import L21Constraints
from simbook.solvers.fast.constraints.quadratic import (
    FrobeniusConstraints,
    TraceConstraints,
)

# Looked up by exact type: a subclass may be another norm, so it goes to cvxpy.
CONSTRAINTS: dict[type[Norm], type[NormConstraints]] = {
    L1: L1Constraints,
    Frobenius: FrobeniusConstraints,
    L21: L21Constraints,
    Trace: TraceConstraints,
}
