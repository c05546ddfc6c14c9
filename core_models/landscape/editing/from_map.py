"""From a painting's label map, as someone has changed it, to the edits that they meant."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.editing.edits import Action, Edit, Foliage
from core_models.landscape.editing.shapes import closed, grown, is_protected
from core_models.landscape.editing.study import unit_of
from core_models.landscape.reading import Part, Reading

_FOLIAGE: dict[Label, Foliage] = {Label.NEUTRAL: "neutral", Label.WARM: "warm", Label.COOL: "cool"}
_ORDER: tuple[Action, ...] = ("erase", "remove", "recolor", "hill", "trees")
# Sizes are in the painting's units: see `unit_of`.
_GAP = 6
"""Algorithm 1's map is speckled, and so is a change to it. Specks within twice this of each other are one change."""
_SMALLEST = 40
"""A change of fewer pixels is a slip."""
_MOST_BLENDED = 0.04
"""The share of a map's pixels that the soft edges of a brush may take."""


def is_blurred(pixels: np.ndarray) -> bool:
    """Whether a map's colours, (H, W, C), have run as in a JPEG. Its specks then read as changes all over."""
    sample = pixels[:: 1 + len(pixels) // 200, :: 1 + pixels.shape[1] // 200].reshape(-1, pixels.shape[2])
    counts = np.sort(np.unique(sample, axis=0, return_counts=True)[1])
    return bool(counts[: -2 * len(Label)].sum() > _MOST_BLENDED * len(sample))


def edits_between(before: np.ndarray, after: np.ndarray, reading: Reading, seed: int = 0) -> list[Edit]:
    """Return an edit for each area in which two label maps, uint8 (H, W), differ. Those on writing are left out."""
    unit = unit_of(reading)
    edits: list[Edit] = []
    differs = (before != after) & ~is_protected(reading.parts)
    for label in Label:
        changed = differs & (after == label)
        if (box := Bounds.around(changed)) is None:
            continue
        box = box.grown(round(4 * _GAP * unit)).clipped(Bounds.of(after))
        changed, parts, old, new = (each[box.slices] for each in (changed, reading.parts, before, after))
        count, pieces, boxes, _ = cv2.connectedComponentsWithStats(closed(changed, _GAP * unit).view(np.uint8))
        sizes = np.bincount(pieces[changed], minlength=count)
        for number in np.flatnonzero(sizes >= _SMALLEST * unit**2):
            left, top, width, height = boxes[number, :4].tolist()
            area = Bounds(left, top, left + width, top + height).grown(round(2 * _GAP * unit)).clipped(Bounds.of(new))
            mask = pieces[area.slices] == number
            action = _meaning(label, parts[area.slices][mask], old[area.slices][mask & changed[area.slices]])
            # Pale paint counts as cloud or rock in the map, so a change misses the edges of what was meant.
            if action in ("erase", "remove", "recolor"):
                meant = new[area.slices] == label if action == "erase" else parts[area.slices] == Part.TREES
                mask |= grown(mask, 2 * _GAP * unit) & meant
                mask = grown(mask, _GAP / 2 * unit * (action != "erase"))
            foliage = _FOLIAGE.get(label, "neutral" if action == "recolor" else None)
            turn = sum(each.action == action == "hill" for each in edits)  # With one seed, hills take the same rock.
            edits.append(Edit(action, area.moved(*box[:2]), mask.astype(np.uint8), foliage, seed=seed + turn))
    return sorted(edits, key=lambda edit: _ORDER.index(edit.action))


def _meaning(label: Label, parts: np.ndarray, replaced: np.ndarray) -> Action:
    """Say what it means to put `label` where the painting has these parts, in place of these labels."""
    trees = np.mean(parts == Part.TREES)
    if label == Label.CLOUD:
        return "erase"
    if label == Label.ROCK:
        return "remove" if trees > 0.5 else "hill"
    return "recolor" if trees > 0.4 or np.mean(replaced >= Label.FREEHAND) > 0.8 else "trees"
