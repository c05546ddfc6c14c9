"""One colour for one thing, on made-up predictions."""

import numpy as np
import torch
from torch.nn import functional

from core_models.colorize.decoding import decoded, evened, revived
from core_models.colorize.head import soft_bins
from core_models.colorize.heads import without_green_heads
from core_models.colorize.pooling import pooled, upsampled
from core_models.repair.frame import Frame

COAT, SHOULDER, TIE = np.s_[12:30, 6:24], np.s_[12:16, 6:10], np.s_[14:16, 14:16]


def cells(*parts):
    """Return (1, C, 30, 30), with each part's vector laid over the ones before."""
    result = torch.zeros(30, 30, len(parts[0][1]))
    for part, vector in parts:
        result[part] = torch.tensor(vector, dtype=torch.float32)
    return result.permute(2, 0, 1)[None]


def embedding_of(*things):
    return functional.interpolate(cells(*((thing, [20 * n]) for n, thing in enumerate(things, 1))), scale_factor=2)


def logits_of(chroma, floor):
    return (soft_bins(chroma[0].permute(1, 2, 0)) + floor).log().permute(2, 0, 1)[None].log_softmax(1)


def test_a_blotch_takes_its_garments_value_and_a_small_thing_keeps_its_own():
    values = pooled(cells((COAT, [10]), (SHOULDER, [30]), (TIE, [-20])), embedding_of(COAT, TIE), 1.5)[0, 0]
    assert values[SHOULDER].max() < 12 and values[TIE].max() < -19.9 and values[:12].abs().max() < 0.01


def test_a_plum_shoulder_on_a_grey_coat_goes():
    logits = logits_of(cells((SHOULDER, [25, 2])), 1e-3)
    assert decoded(logits)[0, 0][SHOULDER].min() > 15
    assert decoded(evened(logits, embedding_of(COAT), np.full((30, 30), 35)))[0, 0][SHOULDER].max() < 3


def test_a_grey_coat_on_a_lawn_does_not_turn_plum():
    chroma = decoded(logits_of(cells((np.s_[:], [-20, 25]), (COAT, [0, 0])), 1e-6))
    assert chroma[0, 0][COAT].max() < 0.5 and chroma[0, 0, 0, 0] < -15


def test_upsampling_keeps_an_edge_sharp():
    values = cells((COAT, [10]))
    assert torch.allclose(upsampled(values, embedding_of(COAT)), functional.interpolate(values, scale_factor=2))


def test_green_hair_turns_brown_and_the_leaves_stay_green():
    head = np.s_[6:20, 10:20]
    chroma, features = cells((np.s_[:], [-15, 20])), cells((np.s_[:], [0, 1]), (head, [1, 0]))
    result = without_green_heads(chroma, features, embedding_of(head), [Frame(150, 130, 160)], (300, 300))[0, 0]
    assert result[head].min() > 0 and (result[:, :10] == -15).all()


def test_a_faded_shoulder_gets_its_garments_strength_and_a_badge_keeps_its_hue():
    chroma = revived(cells((COAT, [20, 15]), (SHOULDER, [8, 6]), (TIE, [0, -9])), embedding_of(COAT))[0]
    assert chroma[0][SHOULDER].min() > 16 and (chroma[1][TIE] == -9).all() and chroma[0, 25, 20] == 20
