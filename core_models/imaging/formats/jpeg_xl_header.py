"""The start of a JPEG XL codestream (ISO/IEC 18181-1), of which imagecodecs tells nothing."""

from dataclasses import dataclass, field

from core_models.imaging.formats.color_spaces import (
    CICP_PRIMARIES,
    D65,
    DCI_WHITE,
    SRGB_PRIMARIES,
    ColorSpace,
    cicp_gamma,
)

_ASPECT_RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}
_GREY, _CUSTOM, _ALPHA = 1, 2, 0
_WHITES = {10: (1 / 3, 1 / 3), 11: DCI_WHITE}


@dataclass
class Header:
    size: tuple[int, int]
    orientation: int = 1
    bits: int = 8
    is_plain: bool = True
    """One still image of integer samples, with no extra channel but alpha. If not, the later fields are unread."""
    is_premultiplied: bool = False
    has_profile: bool = False
    color_space: ColorSpace = field(default_factory=ColorSpace)


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def take(self, count: int = 1) -> int:
        value, self._rest = self._rest & (2**count - 1), self._rest >> count
        return value

    def u32(self, *choices: tuple[int, int]) -> int:
        """Two bits choose one of four (offset, bit count) pairs."""
        offset, count = choices[self.take(2)]
        return offset + self.take(count)

    def enum(self) -> int:
        return self.u32((0, 0), (1, 0), (2, 4), (18, 6))


def read_header(codestream: bytes, name: str) -> Header:
    bits = _Bits(codestream[2:2048])
    header = Header(_size(bits))
    if bits.take():  # All defaults.
        return header
    if bits.take():
        header.orientation = 1 + bits.take(3)
        if bits.take():  # A size to show it at.
            _size(bits)
        if bits.take():
            _skip_preview_size(bits)
        header.is_plain = not bits.take()  # An animation.
    header.bits = _integer_depth(bits)
    bits.take()  # A hint about buffer sizes.
    extra_channels = bits.u32((0, 0), (1, 0), (2, 4), (1, 12))
    header.is_plain &= 0 < header.bits <= 16 and extra_channels <= 1
    if extra_channels and not bits.take():
        header.is_plain &= bits.enum() == _ALPHA and _integer_depth(bits) > 0
        bits.u32((0, 0), (3, 0), (4, 0), (1, 3))  # Its subsampling.
        bits.take(8 * bits.u32((0, 0), (0, 4), (16, 5), (48, 10)))  # Its name.
        header.is_premultiplied = bool(bits.take())
    bits.take()  # Whether it is stored as XYB, which the decoder undoes.
    if header.is_plain and not bits.take():
        header.has_profile, is_grey = bool(bits.take()), bits.enum() == _GREY
        if not header.has_profile:
            header.color_space = _color_space(bits, is_grey, name)
    return header


def _size(bits: _Bits) -> tuple[int, int]:
    is_in_eights = bits.take()

    def side() -> int:
        return 8 * (1 + bits.take(5)) if is_in_eights else bits.u32((1, 9), (1, 13), (1, 18), (1, 30))

    height, ratio = side(), _ASPECT_RATIOS.get(bits.take(3))
    return height * ratio[0] // ratio[1] if ratio else side(), height


def _skip_preview_size(bits: _Bits) -> None:
    choices = ((16, 0), (32, 0), (1, 5), (33, 9)) if bits.take() else ((1, 6), (65, 8), (321, 10), (1345, 12))
    bits.u32(*choices)
    if not bits.take(3):
        bits.u32(*choices)


def _integer_depth(bits: _Bits) -> int:
    """0 for floating point."""
    return 0 if bits.take() else bits.u32((8, 0), (10, 0), (12, 0), (1, 6))


def _color_space(bits: _Bits, is_grey: bool, name: str) -> ColorSpace:
    def coordinates(count: int) -> list[float]:
        packed = [bits.u32((0, 19), (2**19, 19), (2**20, 20), (2**21, 21)) for _ in range(count)]
        return [(-(value + 1) if value % 2 else value) / 2e6 for value in packed]

    code = bits.enum()
    white = coordinates(2) if code == _CUSTOM else _WHITES.get(code, D65)
    code = 0 if is_grey else bits.enum()
    primaries = coordinates(6) if code == _CUSTOM else CICP_PRIMARIES.get(code, SRGB_PRIMARIES)
    gamma = 1e7 / bits.take(24) if bits.take() else cicp_gamma(bits.enum(), name)
    return ColorSpace(gamma, white, primaries)
