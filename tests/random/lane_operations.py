"""Random uses of SIMD-group and quad-group functions. The makers are like those of actions.py."""

from actions import braced, observe, sequence
from expressions import condition, index, value
from scope import Variable
from syntax import SCALARS, UINT, Condition, Node

UNSIGNED_REDUCTIONS = [
    *(f"simd_{name}" for name in ("sum", "sum", "product", "and", "or", "xor")),
    *(
        f"simd_prefix_{end}_{name}"
        for end in ("inclusive", "exclusive")
        for name in ("sum", "product")
    ),
    "quad_sum",
]
REDUCTIONS = ["simd_min", "simd_max", "simd_broadcast_first", "quad_max"]

# Each with the lane that it reads, and whether its argument `n` must be uniform.
SHUFFLES = [
    ("simd_shuffle", "n", False),
    ("simd_shuffle", "n", False),
    ("simd_broadcast", "n", True),
    ("simd_shuffle_xor", "lane ^ n", True),
    ("simd_shuffle_down", "lane + n < 32 ? lane + n : lane", True),
    ("simd_shuffle_up", "lane >= n ? lane - n : lane", True),
    ("simd_shuffle_rotate_down", "(lane + n) % 32", True),
    ("simd_shuffle_rotate_up", "(lane + 32 - n) % 32", True),
]


def _lane_type(g):
    return g.rng.choice([*SCALARS[:6], UINT, UINT])


def _vote(call, *parts):
    return Node(f"(uint)(simd_vote::vote_t){call}", *parts, c=call)


def _keep(g, scope, t, result):
    name = g.name("v")
    scope.variables.append(Variable(name, t))
    return sequence(Node(f"{t} {name} = $0;", result), observe(Node(name)))


def reduce_lanes(g, scope):
    if not scope.lane_operations:
        return None
    if g.chance(0.2):
        ballot = _vote("simd_ballot($0)", condition(g, scope))
        return _keep(g, scope, UINT, g.rng.choice([ballot, _vote("simd_active_threads_mask()")]))
    t = _lane_type(g)
    name = g.rng.choice(REDUCTIONS if t.signed else REDUCTIONS + UNSIGNED_REDUCTIONS)
    return _keep(g, scope, t, Node(f"{name}($0)", value(g, scope, t, 1, g.chance(0.15))))


def shuffle_lanes(g, scope):
    """What is read from an inactive lane is not defined, so it is dropped."""
    if not scope.lane_operations:
        return None
    t, (name, source, uniform) = _lane_type(g), g.rng.choice(SHUFFLES)
    fixed = g.chance(0.4)
    n = Node(str(g.rng.choice([1, 2, 4, 7, 16]))) if fixed else index(g, scope, 32, 1, uniform)
    return braced(
        "",
        Node("ushort n = $0;", n),
        Node(f"{t} got = {name}($0, n);", value(g, scope, t, 1)),
        Node("uint active = $0;", _vote("simd_active_threads_mask()")),
        observe(Node(f"(active >> ({source}) & 1 ? got : 3)")),
    )


def lane_condition(g, scope):
    text = g.rng.choice(["simd_any($0)", "simd_all($0)", "(simd_is_first() != $0)"])
    return Condition(text, condition(g, scope))


LANE_OPERATIONS = {reduce_lanes: 4, shuffle_lanes: 2}
