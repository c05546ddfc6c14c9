"""Files that declare their colours without an ICC profile are given one, so that all are managed alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import imagecodecs
import numpy as np
from PIL.ExifTags import IFD, Base

from core_models.errors import InputError
from core_models.imaging.metadata.exif import SRGB_SPACE
from core_models.imaging.metadata.ifd import Directory, child, number, numbers, text
from core_models.imaging.profiles import undated

D65, DCI_WHITE, _D50 = (0.3127, 0.329), (0.314, 0.351), (0.3457, 0.3585)
SRGB_PRIMARIES = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
# By their code points in ITU-T H.273 (CICP), which HEIF, AVIF, PNG and JPEG XL share.
CICP_PRIMARIES = {
    9: (0.708, 0.292, 0.17, 0.797, 0.131, 0.046),
    11: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06),
    12: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06),
}
_CICP_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}
_CICP_PQ, _CICP_HLG, _CICP_DCI_P3 = 16, 18, 11
_INTEROP_INDEX, _ADOBE_RGB_SPACE = 1, 2


@dataclass(frozen=True)
class ColorSpace:
    """sRGB, unless a field says otherwise."""

    gamma: float | None = None
    """The exponent from stored values to light. None is sRGB's curve."""
    white: Sequence[float] = D65
    """CIE x and y."""
    primaries: Sequence[float] = SRGB_PRIMARIES
    """CIE x and y of red, green and blue."""

    def profile(self, channels: int) -> bytes | None:
        """For grey (1) or RGB (3) pixels. None for sRGB, which many programs declare as a gamma of 2.2."""
        points = [*self.white, *self.primaries]
        has_own_gamut = channels == 3 and not np.allclose(points, [*D65, *SRGB_PRIMARIES], atol=0.003)
        if channels == 4 or not (has_own_gamut or abs((self.gamma or 2.2) - 2.2) > 0.03):
            return None
        levels = np.linspace(0, 1, 1024, dtype=np.float32)
        srgb_curve = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        built = imagecodecs.cms_profile(
            "gray" if channels == 1 else "rgb",
            whitepoint=_D50 if channels == 1 else self.white,
            primaries=None if channels == 1 else self.primaries,
            gamma=self.gamma,
            transferfunction=None if self.gamma else srgb_curve,
        )
        return undated(built)


ADOBE_RGB = ColorSpace(563 / 256, D65, (0.64, 0.33, 0.21, 0.71, 0.15, 0.06))


def from_chromaticities(gamma: float | None, points: Sequence[float]) -> ColorSpace:
    """`points` are the white's and the primaries' x and y. Some programs write zeros for "unknown"."""
    return ColorSpace(gamma, points[:2], points[2:]) if len(points) == 8 and min(points) > 0 else ColorSpace(gamma)


def from_exif(tags: Directory) -> ColorSpace:
    """A camera set to Adobe RGB embeds no profile, and says so only with the Interop index `R03`."""
    photo = child(tags, IFD.Exif)
    if (space := number(photo, Base.ColorSpace)) == SRGB_SPACE:
        return ColorSpace()
    if space == _ADOBE_RGB_SPACE or text(child(photo, IFD.Interop), _INTEROP_INDEX) == "R03":
        return ADOBE_RGB
    points = numbers(tags, Base.WhitePoint) + numbers(tags, Base.PrimaryChromaticities)
    return from_chromaticities(number(photo, Base.Gamma) or 2.2, points)


def from_cicp(primaries: int, transfer: int, name: str) -> ColorSpace:
    white = DCI_WHITE if primaries == _CICP_DCI_P3 else D65
    return ColorSpace(cicp_gamma(transfer, name), white, CICP_PRIMARIES.get(primaries, SRGB_PRIMARIES))


def cicp_gamma(transfer: int, name: str) -> float | None:
    """Video's curves count as sRGB's, as they do in viewers."""
    if transfer in (_CICP_PQ, _CICP_HLG):
        raise InputError("{name} is an HDR picture; export it in standard range first.", name=name)
    return _CICP_GAMMAS.get(transfer)
