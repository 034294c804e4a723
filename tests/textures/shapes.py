"""One random texture of each type, and what a kernel's source needs to know of it."""

from dataclasses import dataclass

import numpy as np

import sprue

HEADER = "#include <metal_stdlib>\nusing namespace metal;\n"


@dataclass(frozen=True)
class Shape:
    type: str
    size: tuple
    array_length: int = 1
    level_count: int = 1

    @property
    def is_cube(self):
        return self.type.startswith("cube")

    @property
    def is_array(self):
        return self.type.endswith("array")

    @property
    def point_axes(self):
        return 3 if self.is_cube else len(self.size)

    def spelt(self, prefix="texture"):
        return "texture_buffer" if self.type == "buffer" else prefix + self.type

    def make(self, random, format="rgba32float"):
        """The texture, and its levels as arrays of (images, height, width, channels)."""
        texture = sprue.Texture(
            format,
            self.size,
            type=self.type,
            levels=self.level_count,
            array_length=self.array_length,
        )
        levels = []
        for level in range(self.level_count):
            blank = texture.read(level)
            scale = 1 if blank.dtype.kind == "f" else np.iinfo(blank.dtype).max
            texture.write((random.random(blank.shape) * scale).astype(blank.dtype), level)
            levels.append(self.read(texture, level))
        return texture, levels

    def read(self, texture, level):
        width, height = (max(side >> level, 1) for side in (*self.size, 1)[:2])
        texels = texture.read(level)
        return texels.reshape(-1, height, width, texels.shape[-1])


SHAPES = {
    shape.type: shape
    for shape in [
        Shape("1d", (7,)),
        Shape("1d_array", (6,), array_length=3),
        Shape("2d", (11, 6), level_count=4),
        Shape("2d_array", (5, 8), array_length=3, level_count=3),
        Shape("3d", (5, 4, 9), level_count=4),
        Shape("cube", (6, 6), level_count=3),
        Shape("cube_array", (4, 4), array_length=2, level_count=3),
        Shape("buffer", (13,)),
    ]
}


def swizzle(name, axes):
    return f"{name}.{'xyz'[:axes]}"
