"""Sampling in NumPy, in float64, from the rules that Metal, Vulkan and Direct3D share.

A level is an array of (images, height, width, 4). Coordinates have one row for each sample."""

import itertools
from dataclasses import dataclass

import numpy as np

ADDRESSES = """clamp_to_edge mirror_clamp_to_edge repeat mirrored_repeat clamp_to_zero
    clamp_to_border""".split()
BORDERS = {
    "transparent_black": (0, 0, 0, 0),
    "opaque_black": (0, 0, 0, 1),
    "opaque_white": (1, 1, 1, 1),
}

# For each face: the directions of s, of t and of the face itself.
FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ]
)


@dataclass
class State:
    """The fields are keywords of sprue.Sampler."""

    filter: str = "nearest"
    min_filter: str | None = None
    mip_filter: str = "none"
    address: tuple = ("clamp_to_edge",) * 3
    border_color: str = "transparent_black"
    normalized: bool = True
    lod_clamp: tuple = (0, 100)


def wrap(index, size, mode):
    if mode == "repeat":
        return index % size
    if mode == "mirrored_repeat":
        return np.where(index // size % 2, size - 1 - index % size, index % size)
    if mode == "mirror_clamp_to_edge":
        index = np.where(index < 0, -1 - index, index)
    return np.clip(index, 0, size - 1)


def taps(position, filter):
    """Pairs of an index and a weight, along one axis."""
    if filter == "nearest":
        return [(np.floor(position).astype(int), np.ones(len(position)))]
    first = np.floor(position - 0.5).astype(int)
    if filter == "linear":
        return [(i, 1 - np.abs(position - 0.5 - i)) for i in (first, first + 1)]
    near, far = np.poly1d([1.5, -2.5, 0, 1]), np.poly1d([-0.5, 2.5, -4, 2])
    return [
        (first + k, (near if k in (0, 1) else far)(np.abs(position - 0.5 - first - k)))
        for k in range(-1, 3)
    ]


def to_face(direction):
    """The face that each direction meets, and the point on it, from 0 to 1."""
    face = np.argmax(direction @ FACES[:, 2].T, axis=1)
    local = np.einsum("nij,nj->ni", FACES[face], direction)
    return face, (local[:, :2] / local[:, 2:] + 1) / 2


class Sampling:
    """Samples of one texture at given points. `slices` are array indices, already in range."""

    def __init__(self, levels, state, points, slices=0, offset=(0, 0, 0), is_cube=False):
        self.levels, self.state, self.slices, self.offset = levels, state, slices, offset
        self.faces, self.points = to_face(points.astype(float)) if is_cube else (None, points)
        self.transform = lambda texel: texel  # or a comparison

    def positions(self, level):
        sizes = level.shape[2::-1] if self.state.normalized else (1, 1, 1)
        return [
            along.astype(float) * size + offset
            for along, size, offset in zip(self.points.T, sizes, self.offset, strict=False)
        ]

    def texel(self, level, indices):
        if self.faces is not None:
            return self.cube_texel(level, *indices)
        axes = list(zip(indices, level.shape[2::-1], self.state.address, strict=False))
        x, y, z = [*(wrap(*axis) for axis in axes), 0, 0][:3]
        texel = level[z + self.slices, y, x]
        outside = {
            "clamp_to_zero": (0, 0, 0, 0),
            "clamp_to_border": BORDERS[self.state.border_color],
        }
        for mode, color in outside.items():
            for index, size, _ in (axis for axis in axes if axis[2] == mode):
                texel[(index < 0) | (index >= size)] = color
        return self.transform(texel)

    def cube_texel(self, level, x, y):
        size = level.shape[1]

        def seen_through(x, y):
            centre = np.stack([2 * x + 1 - size, 2 * y + 1 - size, np.full(len(x), size)], axis=1)
            face, point = to_face(np.einsum("nij,ni->nj", FACES[self.faces], centre))
            column, row = (point * size).astype(int).clip(0, size - 1).T
            return self.transform(level[6 * self.slices + face, row, column])

        near_x, near_y = x.clip(0, size - 1), y.clip(0, size - 1)
        corner = (
            seen_through(near_x, y) + seen_through(x, near_y) + seen_through(near_x, near_y)
        ) / 3
        return np.where(((x != near_x) & (y != near_y))[:, None], corner, seen_through(x, y))

    def filtered(self, level, filter):
        total = 0
        for tap in itertools.product(*(taps(along, filter) for along in self.positions(level))):
            indices, weights = zip(*tap, strict=True)
            total += np.prod(weights, axis=0)[:, None] * self.texel(level, indices)
        return total

    def sample(self, lod=0.0):
        state = self.state
        lod = np.clip(np.broadcast_to(lod, len(self.points)).astype(float), *state.lod_clamp)
        place = np.minimum(lod, 0 if state.mip_filter == "none" else len(self.levels) - 1)
        place = np.ceil(place - 0.5) if state.mip_filter == "nearest" else place
        total = 0
        for number, level in enumerate(self.levels):
            magnified = self.filtered(level, state.filter)
            minified = self.filtered(level, state.min_filter or state.filter)
            weight = np.maximum(1 - np.abs(place - number), 0)
            total += weight[:, None] * np.where(lod[:, None] > 0, minified, magnified)
        return total

    def gather(self, channel):
        (left, right), (top, bottom) = (
            [index for index, _ in taps(along, "linear")]
            for along in self.positions(self.levels[0])
        )
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        return np.stack([self.texel(self.levels[0], at)[:, channel] for at in corners], axis=1)
