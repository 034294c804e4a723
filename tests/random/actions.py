"""Random statements that hold no other statement: assignments, loads, stores and atomics.

Each maker takes the program and the scope, to which it adds what it declares. It returns None if
the scope lacks what it needs.
"""

from dataclasses import replace

from expressions import condition, element_type, index, pick, read, scalar_type, value, view, write
from regions import Atomic, Layout, barrier, next_modes
from scope import Counter, Cursor, Pointer, Variable
from syntax import SCALARS, UINT, Node

RELAXED = "memory_order_relaxed"
COMBINED = {
    "add": "old + operand",
    "sub": "old - operand",
    "and": "old & operand",
    "or": "old | operand",
    "xor": "old ^ operand",
    "min": "min(old, operand)",
    "max": "max(old, operand)",
}


def observe(node, scalar=UINT):
    """Mixes a number into `h`, the thread's result."""
    text = "(uint)((ulong)$0 % 4294967291ul)" if scalar.bits == 64 else "(uint)$0"
    return Node(f"h = h * 31u + {text};", node)


def observe_fields(name, element):
    return [observe(Node(name + accessor), scalar) for accessor, scalar in element.fields]


def sequence(*statements):
    return Node("\n".join(f"${i}" for i in range(len(statements))), *statements)


def braced(opening, *statements):
    return Node(f"{opening} {{\n$0\n}}".lstrip(), sequence(*statements))


# Variables


def declare(g, scope):
    t, uniform = scalar_type(g), g.chance(0.25)
    name, initial = g.name("v"), value(g, scope, t, 2, uniform or g.chance(0.2))
    scope.variables.append(Variable(name, t, uniform))
    return Node(f"{t} {name} = $0;", initial)


def assign(g, scope):
    target = pick(g, scope.variables if scope.convergent else scope.assignable())
    if not target:
        return None
    operator = g.rng.choice(["=", "^=", "^=" if target.type.signed else "+="])
    return Node(f"{target.name} {operator} $0;", value(g, scope, target.type, 2, target.uniform))


def observe_value(g, scope):
    t = scalar_type(g)
    return observe(value(g, scope, t, g.rng.randint(1, 3)), t)


def declare_counter(g, scope):
    name, initial = g.name("j"), index(g, scope, 20000, 3, g.chance(0.2))
    high = initial.high + g.rng.choice([0, 40, 3000])
    t = g.rng.choice([t for t in SCALARS if high < 1 << (t.bits - 1)])
    scope.counters.append(Counter(name, high, assignable=True))
    return Node(f"{t} {name} = $0;", initial)


def assign_counter(g, scope):
    target = pick(g, [c for c in scope.counters if c.assignable])
    if not target:
        return None
    return Node(f"{target.name} = $0;", index(g, scope, target.high + 1, 2, g.chance(0.3)))


def declare_pointer(g, scope, before=0, after=0):
    """The pointer may later move back by `before` elements, or on by `after`."""
    source = view(g, pick(g, scope.readable()))
    room = source.count - before - after
    if room < 2:
        return None
    name, offset = g.name("p"), index(g, scope, room // 2)
    count = min(room - offset.high, g.rng.choice([8, 3000, 3000]))
    fixed = before or after
    scope.pointers.append(
        replace(source, text=name, count=count, uniform=False, assignable=not fixed)
    )
    start = f"{source.text} + {before}" if before else source.text
    return Node(f"{source.space} const {source.element} *{name} = {start} + $0;", offset)


def declare_cursor(g, scope):
    """A pointer or an index that later statements move on, at any depth of loops."""
    room, kind = 2000, g.rng.random()
    if kind < 0.5:
        made = declare_pointer(g, scope, after=room)
        name = scope.pointers[-1].text
    else:
        name, start, k = g.name("j"), index(g, scope, 3000), g.rng.randint(1, 100)
        t, number, high = g.rng.choice(
            [
                ("uint", f"({name} + {g.hidden(k)})", start.high + room),
                ("int", f"({name} + {k})", start.high + room),
                ("uchar", name, 255),
                ("ushort", name, 65535),
            ]
        )
        made = Node(f"{t} {name} = (uint)$0 - {g.number(k)};", start)
        scope.counters.append(Counter(number, high))
    if made:
        scope.cursors.append(Cursor(name, room, scope.turns))
    return made


def move_cursor(g, scope):
    cursor = pick(g, scope.cursors)
    if not cursor:
        return None
    times = scope.turns // cursor.turns
    step = index(g, scope, min(cursor.room // times, 64) + 1, 1, g.chance(0.8))
    cursor.room -= times * step.high
    return Node(f"{cursor.name} += $0;", step)


def declare_flag(g, scope):
    name, initial = g.name("b"), condition(g, scope)
    scope.flags.append(name)
    return Node(f"bool {name} = $0;", initial)


def assign_flag(g, scope):
    name = pick(g, scope.flags)
    return name and Node(f"{name} = {g.rng.choice(['true', 'false', f'!{name}'])};")


def assign_pointer(g, scope):
    """May point it into another buffer. Private arrays are left out: they can end before it."""
    target = pick(g, [p for p in scope.pointers if p.assignable and p.space != "thread"])
    if not target:
        return None
    element, sources = target.element, []
    for p in scope.pointers:
        spare = p.count * p.element.size // element.size - target.count
        alike = p.space == target.space and p.region == target.region
        if alike and p.uniform and spare >= 0 and p.element.align >= element.align:
            sources.append((p.text, spare))
    if not sources:
        return None
    source, spare = g.rng.choice(sources)
    text = f"{target.text} = ({target.space} const {element} *){source} + $0;"
    return Node(text, index(g, scope, spare + 1))


# Private arrays


def declare_array(g, scope):
    name, count = g.name("a"), g.rng.choice([2, 3, 4, 4, 8, 8, 13, 40])
    if count <= 4:
        element = scalar_type(g)
        items = [value(g, scope, element, 1) for _ in range(count)]
        listed = ", ".join(f"${i}" for i in range(count))
        made = Node(f"{element} {name}[{count}] = {{{listed}}};", *items)
    else:
        element, i = element_type(g), g.name("i")
        inner = scope.nested()
        inner.counters.append(Counter(i, count - 1, uniform=True))
        fill = _fill(g, inner, "thread", Node(f"{name}[{i}]"), element)
        loop = braced(f"for (int {i} = 0; {i} < {count}; {i}++)", fill)
        made = sequence(Node(f"{element} {name}[{count}];"), loop)
    scope.pointers.append(Pointer(name, element, "thread", count))
    return made


def private_arrays(scope):
    return [p for p in scope.pointers if p.space == "thread" and p.text.startswith("a")]


def store_private(g, scope):
    array = pick(g, private_arrays(scope))
    if not array:
        return None
    accessor, scalar = g.rng.choice(array.element.fields)
    position = index(g, scope, array.count, 2, g.chance(0.3))
    return Node(f"{array.text}[$0]{accessor} = $1;", position, value(g, scope, scalar))


# Loads and stores


def _fill(g, scope, space, place, element):
    """Stores a whole element: a scalar, a copy from a buffer, or one that is built in place."""
    if not element.members:
        return Node("$0 = $1;", write(space, place), value(g, scope, element))
    source = Node(f"((device const {element} *)in0)[$0]", index(g, scope, 30000))
    if g.chance(0.3):
        return Node("$0 = $1;", write(space, place), source)
    name = g.name("r")
    changes = [
        Node(f"{name}{accessor} = $0;", value(g, scope, scalar, 1))
        for accessor, scalar in element.fields
        if g.chance(0.5)
    ]
    if element.is_vector and not element.name.startswith("packed") and g.chance(0.5):
        changes.append(_swizzle(g, name, element))
    store = Node(f"$0 = {name};", write(space, place))
    return braced("", Node(f"{element} {name} = $0;", source), *changes, store)


def _swizzle(g, name, element):
    axes = [accessor[1] for accessor, _ in element.fields]
    order = g.rng.choices(axes, k=len(axes))
    operator = "^" if element.fields[0][1].signed else g.rng.choice("+-")
    each = ", ".join(f"{name}.{a} {operator} {name}.{b}" for a, b in zip(axes, order, strict=True))
    return Node(
        f"{name} = {name} {operator} {name}.{''.join(order)};", c=f"{name} = ({element}){{{each}}};"
    )


def load_whole(g, scope):
    pointer, name = view(g, pick(g, scope.readable())), g.name("r")
    place = Node(f"{pointer.text}[$0]", index(g, scope, pointer.count))
    scope.variables += [Variable(name + accessor, t) for accessor, t in pointer.element.fields]
    return Node(f"{pointer.element} {name} = $0;", read(pointer.space, place))


def load_neighbours(g, scope):
    """Loads that the back end may merge, some with a store between them."""
    pointer, name = view(g, pick(g, scope.readable())), g.name("p")
    span = min(g.rng.choice([2, 3, 4, 6, 8, 16]), pointer.count)
    offsets = [k for k in range(span) if g.chance(0.8)][:8]
    if g.chance(0.3):
        g.rng.shuffle(offsets)
    start = index(g, scope, pointer.count - span + 1)
    if g.chance(0.5):
        statements = [
            Node(f"{pointer.space} const {pointer.element} *{name} = {pointer.text} + $0;", start)
        ]
        places = [f"{name}[{k}]" for k in offsets]
    else:
        statements = [Node(f"{g.rng.choice(['uint', 'int', 'ulong'])} {name} = $0;", start)]
        places = [f"{pointer.text}[{name} + {k}]" for k in offsets]
    for place in places:
        accessor, scalar = g.rng.choice(pointer.element.fields)
        statements.append(observe(read(pointer.space, Node(place + accessor)), scalar))
        if g.chance(0.1):
            statements.append(store_private(g, scope) or Node(""))
    return braced("", *statements)


def _pick_region(g, scope, kind):
    fitting = [(region, mode) for region, mode in scope.modes.items() if isinstance(mode, kind)]
    return g.rng.choice(fitting) if fitting else (None, None)


def _guarded(layout, statements):
    return braced(f"if ({layout.guard})" if layout.guard else "", *statements)


def _cell(g, region, layout, slot, owner=None):
    step = "" if layout.step == 1 else f" * {layout.step}"
    first = layout.first(owner or layout.owner)
    return Node(f"{g.rng.choice(region.bases)}[{first} + $0{step}]", slot)


def _touch(g, scope, space, place, element):
    """A load or a store of an element that this thread owns, or of a part of it."""
    part = element_type(g)
    if g.chance(0.25) and part.size <= element.size and part.align <= element.align:
        position = index(g, scope, element.size // part.size, 0)
        if not part.padded:
            place, element = Node(f"(({space} {part} *)&$0)[$1]", place, position), part
    accessor, scalar = g.rng.choice(element.fields)
    field = Node(f"$0{accessor}", place)
    kind = g.rng.random()
    if kind < 0.3:
        return observe(read(space, field), scalar)
    if kind < 0.6:
        operator = g.rng.choice(["=", "^="])
        return Node(f"$0 {operator} $1;", write(space, field), value(g, scope, scalar, 1))
    return _fill(g, scope, space, place, element)


def touch_cells(g, scope):
    region, layout = _pick_region(g, scope, Layout)
    if not region:
        return None
    if g.chance(0.4):
        slots = [Node(str(slot)) for slot in range(min(layout.slots, 4))]
    else:
        slots = [index(g, scope, layout.slots, 1) for _ in range(g.rng.randint(1, 3))]
    cells = [_cell(g, region, layout, slot) for slot in slots]
    if not region.element.members and g.chance(0.4):
        return _guarded(layout, [_fill(g, scope, region.space, c, region.element) for c in cells])
    return _guarded(layout, [_touch(g, scope, region.space, c, region.element) for c in cells])


def walk_cells(g, scope):
    region, layout = _pick_region(g, scope, Layout)
    if not region or layout.slots == 1:
        return None
    pointer, i = g.name("p"), g.name("i")
    first = _cell(g, region, layout, Node("0"))
    turns = Node(g.number(layout.slots)) if g.chance(0.5) else index(g, scope, layout.slots + 1)
    loop = Node(
        f"for (uint {i} = 0; {i} < $0; {i}++, {pointer} += {layout.step}) {{\n$1\n}}",
        turns,
        _touch(g, scope, region.space, Node(f"(*{pointer})"), region.element),
    )
    return _guarded(
        layout, [Node(f"{region.space} {region.element} *{pointer} = &$0;", first), loop]
    )


def synchronise(g, scope):
    if not scope.convergent or not any(region.per_group for region in scope.modes):
        return None
    scope.modes = next_modes(g, scope.modes)
    return barrier(scope.modes)


def peek_at_other_lane(g, scope):
    """Reads a cell of another thread of the SIMD-group, between two of its barriers."""
    region, layout = _pick_region(g, scope, Layout)
    if not region or not scope.convergent or layout.owner != "tid" or layout.guard:
        return None
    other = f"(tid ^ {g.rng.randrange(1, 32)})"
    accessor, scalar = g.rng.choice(region.element.fields)
    field = Node(f"$0{accessor}", _cell(g, region, layout, Node("0"), other))
    peek = braced(f"if ({other} < threads)", observe(read(region.space, field), scalar))
    wait = Node(f"simdgroup_barrier(mem_flags::mem_{region.space});", c="simdgroup_barrier();")
    return sequence(wait, peek, wait)


# Atomics


def update_atomically(g, scope):
    region, mode = _pick_region(g, scope, Atomic)
    t = "int" if mode.signed else "uint"
    position = index(g, scope, region.count * region.element.size // 4, 2, g.chance(0.3))
    target = Node(f"({region.space} atomic_{t} *){g.rng.choice(region.bases)} + $0", position)
    operand = value(g, scope, UINT, 1, g.chance(0.3))
    operation = "sub" if mode.operation == "add" and g.chance(0.2) else mode.operation
    combined = COMBINED[operation]
    update = f"{t} old = atomic_fetch_{operation}_explicit($0, operand, {RELAXED});"
    if g.chance(0.2):
        exchange = (
            f"atomic_compare_exchange_weak_explicit($0, &old, {combined}, {RELAXED}, {RELAXED})"
        )
        update = f"{t} old = atomic_load_explicit($0, {RELAXED});\nwhile (!{exchange}) {{\n}}"
    statements = [Node(f"{t} operand = $0;", operand), Node(update, target)]
    if mode.tallied:
        # The old values depend on the order of the threads, but this sum of differences does not.
        change = f"(uint)({combined}) * (uint)({combined}) - (uint)old * (uint)old"
        statements.append(Node(f"atomic_fetch_add_explicit(tally, {change}, {RELAXED});"))
    return braced("", *statements)


def exchange_own_cell(g, scope):
    region, layout = _pick_region(g, scope, Layout)
    if not region or region.element.align < 4:
        return None
    cell = _cell(g, region, layout, index(g, scope, layout.slots, 0))
    name = g.rng.choice(["exchange", "fetch_add", "fetch_max", "fetch_xor"])
    call = f"atomic_{name}_explicit(({region.space} atomic_uint *)&$0, $1, {RELAXED})"
    return _guarded(layout, [observe(Node(call, cell, value(g, scope, UINT, 1)))])


ACTIONS = {
    declare: 3,
    assign: 6,
    observe_value: 5,
    declare_counter: 2,
    assign_counter: 4,
    declare_pointer: 1.5,
    assign_pointer: 4,
    declare_cursor: 1.5,
    move_cursor: 8,
    declare_flag: 1,
    assign_flag: 5,
    declare_array: 1.2,
    store_private: 6,
    load_whole: 1.5,
    load_neighbours: 2,
    touch_cells: 7,
    walk_cells: 1.5,
    synchronise: 10,
    peek_at_other_lane: 4,
    update_atomically: 2,
    exchange_own_cell: 0.7,
}
