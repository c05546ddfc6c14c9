"""Other colourings of a whole photo that the model finds likely too."""

import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.head import bin_colors, decode_chroma
from core_models.colorize.prediction import Prediction
from core_models.colorize.settings import Palette
from core_models.runtime.device import CPU

_BROWN, _BLUE, _GREEN, _OCHRE, _TEAL, _PLUM = (6, 17), (-2, -17), (-13, 10), (3, 26), (-12, -7), (13, -8)
_PREFERRED: dict[Palette, tuple[tuple[float, float], ...]] = {
    "earthy": (_BROWN,),
    "cool": (_BLUE,),
    "varied": (_OCHRE, _BLUE, _GREEN, _BROWN, _TEAL, _PLUM),
}
"""In ab. Each colour is for one kind of thing in the photo."""
_PREFERENCE = 2.0
"""What a preferred colour gains, in log odds. It moves what the model is unsure of, and leaves skin and sky."""
_PREFERENCE_WIDTH = 9
_GROUPING_ROUNDS = 6
_GROUPING_SHARPNESS = 25


def palette_chroma(prediction: Prediction, palette: Palette) -> Tensor:
    """Return ab (1, 2, h, w), on the grid of the prediction's own."""
    if palette == "likely":
        return prediction.chroma
    preferred, logits = torch.tensor(_PREFERRED[palette], dtype=torch.float32), prediction.logits
    bonuses = _PREFERENCE * (-0.5 * (torch.cdist(bin_colors(CPU), preferred) / _PREFERENCE_WIDTH) ** 2).exp()
    groups = _groups(prediction.object_features, len(preferred))
    groups = functional.interpolate(groups, logits.shape[2:], mode="bilinear")
    change = decode_chroma(logits + torch.einsum("kg,nghw->nkhw", bonuses, groups)) - decode_chroma(logits)
    return prediction.chroma + functional.interpolate(change, prediction.chroma.shape[2:], mode="bilinear")


def _groups(features: Tensor, count: int) -> Tensor:
    """Return each patch's share (1, count, h, w) in kinds of thing, by soft k-means from the least alike patches."""
    patches = features[0].flatten(1).T
    centers = patches.mean(0, keepdim=True)
    while len(centers) < count:
        centers = torch.cat([centers, patches[(patches @ centers.T).amax(1).argmin(), None]])
    for _ in range(_GROUPING_ROUNDS):
        shares = (_GROUPING_SHARPNESS * patches @ functional.normalize(centers).T).softmax(1)
        centers = shares.T @ patches
    return shares.T.reshape(1, count, *features.shape[2:])
