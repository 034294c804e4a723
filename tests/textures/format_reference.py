"""Pixel formats in NumPy, worked out from their names and the specification's conversion rules."""

import re
from dataclasses import dataclass

import numpy as np

PLAIN = [
    f"{channels}{bits}{kind}"
    for channels in ("r", "rg", "rgba")
    for bits, kinds in {
        8: ("unorm", "unorm_srgb", "snorm", "uint", "sint"),
        16: ("unorm", "snorm", "uint", "sint", "float"),
        32: ("uint", "sint", "float"),
    }.items()
    for kind in kinds
]
OTHERS = """a8unorm bgra8unorm bgra8unorm_srgb b5g6r5unorm a1bgr5unorm abgr4unorm bgr5a1unorm
    rgb10a2unorm rgb10a2uint bgr10a2unorm rg11b10float rgb9e5float bgr10_xr bgr10_xr_srgb bgra10_xr
    bgra10_xr_srgb depth16unorm depth32float stencil8""".split()
NAMES = PLAIN + OTHERS


def srgb_to_linear(x):
    size = np.abs(x)
    return np.sign(x) * np.where(size <= 0.04045, size / 12.92, ((size + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(x):
    size = np.abs(x)
    return np.sign(x) * np.where(size < 0.0031308, size * 12.92, 1.055 * size ** (1 / 2.4) - 0.055)


def narrow_floats(width):
    """The value of each code of a float of 10 or 11 bits."""
    exponent, mantissa = np.divmod(np.arange(1 << width), 1 << width - 5)
    fraction = mantissa / (1 << width - 5)
    finite = np.where(exponent, (1 + fraction) * 2.0 ** (exponent - 15), fraction * 2.0**-14)
    return np.where(exponent < 31, finite, np.where(mantissa, np.nan, np.inf))


@dataclass
class Format:
    name: str
    kind: str
    is_srgb: bool
    size: int
    fields: dict  # from a letter of "rgbae" to its offset and width

    @classmethod
    def named(cls, name):
        spelt = name.replace("depth", "r").replace("stencil8", "r8uint").removesuffix("_srgb")
        layout, kind = re.fullmatch(r"(.*\d)_?(\D+)", spelt).groups()
        fields, offset = {}, 0
        for letters, width in re.findall(r"(\D+)(\d+)", layout):
            for letter in letters:
                offset += 6 if layout == "bgra10" else 0
                fields[letter] = (offset, int(width))
                offset += int(width)
        return cls(name, kind, name.endswith("_srgb"), -(-offset // 8), fields)

    @property
    def dtype(self):
        """What a kernel reads."""
        return np.dtype({"uint": np.uint32, "sint": np.int32}.get(self.kind, np.float32))

    @property
    def scalar(self):
        return {"uint": "uint", "sint": "int"}.get(self.kind, "float")

    def split(self, texels):
        """From rows of bytes to each field's codes."""
        bits = np.unpackbits(texels.reshape(-1, self.size), axis=1, bitorder="little")
        return {
            letter: bits[:, offset : offset + width] @ (1 << np.arange(width))
            for letter, (offset, width) in self.fields.items()
        }

    def join(self, codes):
        bits = np.zeros((len(next(iter(codes.values()))), 8 * self.size), np.uint8)
        for letter, (offset, width) in self.fields.items():
            bits[:, offset : offset + width] = codes[letter][:, None] >> np.arange(width) & 1
        return np.packbits(bits, axis=1, bitorder="little")

    def decode(self, texels):
        codes = self.split(texels)
        colors = np.zeros((texels.size // self.size, 4), self.dtype)
        colors[:, 3] = 1
        for index, letter in enumerate("rgba"):
            if letter in codes:
                colors[:, index] = self._decode(letter, codes)
        return colors

    def _decode(self, letter, codes):
        code, width = codes[letter], self.fields[letter][1]
        signed = code - (code >> width - 1 << width)
        if self.kind in ("uint", "sint"):
            return code if self.kind == "uint" else signed
        if "e" in codes:
            return code * 2.0 ** (codes["e"] - 24)
        if self.kind == "float" and width < 16:
            return narrow_floats(width)[code]
        if self.kind == "float":
            return code.astype(f"u{width // 8}").view(f"f{width // 8}")
        if self.kind == "snorm":
            return np.maximum(signed / (2 ** (width - 1) - 1), -1)
        value = (code - 384) / 510 if self.kind == "xr" else code / (2**width - 1)
        if letter == "a":
            return np.clip(value, 0, 1)
        return srgb_to_linear(value) if self.is_srgb else value

    def encode(self, colors):
        with np.errstate(all="ignore"):
            if "e" in self.fields:
                return self.join(self._share_exponent(colors[:, :3].astype(np.float64)))
            return self.join(
                {c: self._encode(c, colors[:, "rgba".index(c)]).astype(int) for c in self.fields}
            )

    def _encode(self, letter, x):
        width = self.fields[letter][1]
        if self.kind == "uint":
            return np.minimum(x, 2**width - 1)
        if self.kind == "sint":
            return np.clip(x, -(2 ** (width - 1)), 2 ** (width - 1) - 1)
        if self.kind == "float" and width >= 16:
            return x.astype(f"f{width // 8}").view(f"u{width // 8}")
        if self.kind == "float":
            return self._nearest_narrow_float(x, width)

        zero, steps = 0, 2 ** (width - (self.kind == "snorm")) - 1
        low, high = -steps * (self.kind == "snorm"), steps
        if self.kind == "xr":
            zero, steps = 384, 510
            low, high = (0, 510) if letter == "a" else (-384, 639)
        x = np.where(np.isnan(x), np.float32(0), x)
        if self.is_srgb and letter != "a":
            rounded = np.floor(linear_to_srgb(x.astype(np.float64)) * steps + 0.5)
        else:
            rounded = np.rint(x * np.float32(steps))
        return np.clip(rounded, low, high) + zero

    @staticmethod
    def _nearest_narrow_float(x, width):
        infinity = 31 << width - 5
        values = narrow_floats(width)[:infinity]
        above = np.clip(np.searchsorted(values, x), 1, infinity - 1)
        middle = (values[above - 1] + values[above]) / 2
        code = above - ((x < middle) | ((x == middle) & (above % 2 == 1)))
        return np.where(np.isnan(x), infinity + 1, np.where(x == np.inf, infinity, code))

    @staticmethod
    def _share_exponent(rgb):
        """The method of OpenGL's EXT_texture_shared_exponent."""
        rgb = np.clip(np.nan_to_num(rgb), 0, 511 * 2.0**7)
        largest = rgb.max(axis=1)
        exponent = np.maximum(-16, np.floor(np.log2(largest))) + 16
        exponent += np.floor(largest / 2 ** (exponent - 24) + 0.5) == 512
        codes = np.floor(rgb / 2 ** (exponent[:, None] - 24) + 0.5)
        return dict(zip("rgbe", [*codes.T.astype(int), exponent.astype(int)], strict=True))
