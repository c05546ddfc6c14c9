"""Which object a click means, with SAM's outlines and the colour model's sense of what things are made of."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from torch import Tensor

from core_models.bounds import Bounds
from core_models.colorize.hints import EXTENTS, Extent, Point
from core_models.colorize.prediction import Prediction
from core_models.colorize.regions.correction import Click, Corrector
from core_models.colorize.regions.gaps import without_gaps
from core_models.colorize.regions.ground import up_to_edges
from core_models.colorize.regions.mask import Mask, fitted_mask, grid_size, lightness_in, resampled, to_cells
from core_models.colorize.regions.outline import Outline, stability, tidied
from core_models.colorize.regions.removal import depth_in, unwanted_piece
from core_models.colorize.regions.sam import SIDE, Sam
from core_models.colorize.regions.skin import SkinFinder
from core_models.imaging import Picture
from core_models.runtime.device import from_batch


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye, on 68 clicks on garments in training photos and on old portraits and groups."""

    narrowest_view: int = 64
    small_thing: float = 1 / 12
    """A thing narrower than this share of its view gets a closer look."""
    context: float = 3
    """That look is at least this many times as wide as the thing."""
    other_material: float = 0.67
    """Two areas whose features have a lower cosine than this are not one garment."""
    clear_part: float = 0.65
    """The least stability of a part that may stand for the thing."""
    like_object: float = 0.72
    """The least mean cosine of a like object's patches with the chosen one's features, as a share of its own."""
    unlike_patch: float = 0.55
    most_unlike: float = 0.1
    """The share of a like object's patches that may lie under `unlike_patch`. It keeps the wearer out."""
    least_share: float = 0.14
    """A like object has at least this share of the chosen one's area."""
    most_tries: int = 40


_TUNING = _Tuning()
_PIECE_CELLS = 256


class ObjectFinder:
    """Finds the objects of one photo. Threads may share it."""

    def __init__(
        self, picture: Picture, prediction: Prediction, sam: Sam, predict: Callable[[Picture], Prediction]
    ) -> None:
        """`predict` runs the colour model on a crop."""
        self._predict = predict
        self._picture, self._features, self._sam = picture, from_batch(prediction.object_features), sam
        self._skin = SkinFinder(picture, prediction, self._propose)
        self._whole = Bounds.of(picture.pixels)
        self._corrector = None
        if prediction.affinity is not None:
            self._corrector = Corrector(self._whole, self._features, prediction.affinity, self._propose_for)
        self._embedding_lock = threading.Lock()
        self._embed_once = lru_cache(6)(
            lambda view: sam.embed(lightness_in(picture, view, grid_size(view, 2 * SIDE**2)))
        )

    def object_at(self, point: Point, extent: Extent, span: float, apart_from: Point | None = None) -> Mask | None:
        """Return the object at a point, as seen in a view `span` pixels wide, less the one at `apart_from`."""
        outline = self._outline(point, extent, span, apart_from)
        if (cells := Bounds.around(outline.logits > 0)) is None:
            return None
        view = outline.view
        width = max(cells.width * view.width, cells.height * view.height) / len(outline.logits)
        if width < _TUNING.small_thing * max(view.width, view.height):
            grown = outline = self._closer(outline, point, self._view(point, _TUNING.context * width))
        else:
            grown = up_to_edges(outline, self._picture) if view == self._whole else outline
        mask = fitted_mask(self._picture, *grown)
        mask = mask and without_gaps(mask, outline, point, self._picture)
        return mask and self._skin.fitted(mask, point, self._predict, extent == "whole", None)

    def piece_at(self, point: Point, span: float, region: Mask, kept: Sequence[Point]) -> Mask | None:
        """Return what a right-click should take from a region that was clicked at `kept`, if that is clear."""
        view, size = self._view(point, span or math.inf), (_PIECE_CELLS, _PIECE_CELLS)
        inside = region.over(view, size) > 127
        cells = np.floor(to_cells(np.array([point, *kept]), view, size)).astype(int)
        click, *held = [(row, column) for column, row in cells.tolist() if 0 <= row < size[1] and 0 <= column < size[0]]
        if not inside.any():
            return None
        if not (held := [cell for cell in held if inside[cell]]):  # Its clicks are out of view.
            rows, columns = np.indices(size)
            far = depth_in(inside) * np.hypot(rows - click[0], columns - click[1])
            held = [divmod(int(far.argmax()), size[0])]
        shares, is_inside = (np.array([*held, click])[:, ::-1] + 0.5) / size, [True] * len(held) + [False]
        prior, embedding = (
            cv2.GaussianBlur(np.where(inside, 4, -4).astype(np.float32), (0, 0), 2),
            self._embedding(view),
        )
        answers = (
            *self._propose(view, point)[:2],
            -self._sam.propose(embedding, shares, is_inside)[1],
            -self._sam.redraw(embedding, shares, is_inside, prior),
        )
        if (piece := unwanted_piece(inside, click, held, [cv2.resize(each, size) for each in answers])) is None:
            return None
        # It reaches past the region's own edge, to take the soft rim there too.
        nearer = np.minimum(depth_in(~(inside & ~piece)), 3) - depth_in(~piece)
        return fitted_mask(self._picture, view, cv2.GaussianBlur(nearer.clip(-1, 1), (0, 0), 0.8))

    def up_to_hands(self, mask: Mask, click: Point, region: Mask | None) -> Mask:
        """Return a mask that is to join a region, with the cloth round the hands between them and less their skin."""
        return self._skin.fitted(mask, click, self._predict, True, region)

    def outline_at(self, point: Point, extent: Extent, span: float) -> Mask | None:
        """Return what `object_at` would, but for its closer looks, quickly enough to follow the pointer."""
        view, logits = self._outline(point, extent, span, None)
        return Mask(view, 255 * (cv2.resize(logits, None, fx=2, fy=2) > 0).astype(np.uint8))

    def objects_like(self, mask: Mask) -> list[Mask]:
        """Return the other objects that look like this one."""
        rows, columns = self._features.shape[:2]
        taken = mask.over(self._whole, (columns, rows)) / 255
        likeness = self._features @ self._mean_feature(taken)
        likeness /= np.average(likeness, weights=taken**2 + 1e-9)  # The object's own patches get about 1.
        untried, found, least_patches = likeness.copy(), [], _TUNING.least_share * taken.sum()
        for _ in range(_TUNING.most_tries):
            untried[taken > 0.3] = -1
            row, column = np.unravel_index(untried.argmax(), untried.shape)
            if untried[row, column] < _TUNING.like_object:
                break
            untried[row, column] = -1
            point = ((column + 0.5) * self._whole.width / columns, (row + 0.5) * self._whole.height / rows)
            for option in self._propose(self._whole, point)[::-1]:
                logits = tidied(Outline(self._whole, option), point).logits
                shares = cv2.resize((logits > 0).astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
                weights = shares**2 + 1e-9
                is_unlike = np.average(likeness < _TUNING.unlike_patch, weights=weights) > _TUNING.most_unlike
                is_scrap = shares.sum() < least_patches
                if not (is_unlike or is_scrap) and np.average(likeness, weights=weights) > _TUNING.like_object:
                    taken = taken + shares
                    found.append(fitted_mask(self._picture, self._whole, logits))
                    break
        return [each for each in found if each]

    def _outline(self, point: Point, extent: Extent, span: float, apart_from: Point | None) -> Outline:
        for view in dict.fromkeys([self._view(point, span or math.inf), self._whole]):
            options = self._propose(view, point, apart_from)
            index = EXTENTS.index(extent)
            if apart_from:
                while index and Outline(view, options[index]).at(apart_from) > 0:
                    index -= 1
            if index == 1 and view == self._whole and self._joins_two_things(*options[:2]):
                index = 0
            if index == 1 and self._skin.is_on_head(Outline(view, options[0]), Outline(view, options[1]), point):
                index = 0
            outline = Outline(view, options[index])
            if self._corrector and extent == "thing" and not apart_from:
                outline = self._corrector.corrected(outline, options, point)
            if not self._is_cut_off(outline := self._finished(outline, point)):
                break
        return outline

    def _finished(self, outline: Outline, point: Point) -> Outline:
        return tidied(self._skin.without_skin(outline, point), point)

    def _closer(self, outline: Outline, point: Point, view: Bounds) -> Outline:
        """Return the same object's outline in a narrower view, if SAM finds it there."""
        if view.width * view.height >= outline.view.width * outline.view.height:
            return outline
        options = self._propose(view, point)
        before = resampled(outline.logits, outline.view, view, options.shape[1:]) > 0
        overlaps = ((options > 0) & before).sum((1, 2)) / ((options > 0) | before).sum((1, 2)).clip(1)
        closer = self._finished(Outline(view, options[overlaps.argmax()]), point)
        return closer if overlaps.max() > 0.3 and not self._is_cut_off(closer) else outline

    def _joins_two_things(self, part: np.ndarray, thing: np.ndarray) -> bool:
        """SAM's middle mask is most often the garment, but is now and then two: a bag and the jacket behind it."""
        rest = (thing > 0) & (cv2.dilate((part > 0).astype(np.uint8), np.ones((3, 3))) == 0)
        area = np.count_nonzero(part > 0)
        return bool(
            0.3 * area < rest.sum() < 3 * area
            and stability(part) > _TUNING.clear_part
            and self._mean_feature(part > 0) @ self._mean_feature(rest) < _TUNING.other_material
        )

    def _mean_feature(self, inside: np.ndarray) -> np.ndarray:
        shares = cv2.resize(inside.astype(np.float32), self._features.shape[1::-1], interpolation=cv2.INTER_AREA)
        total = np.tensordot(shares**2, self._features)  # Squared, as a patch on the outline is partly background.
        return total / (np.linalg.norm(total) + 1e-12)

    def _view(self, point: Point, span: float) -> Bounds:
        """Return a square round the point, at least `span` wide. They lie on a grid, so that near clicks share one."""
        longest = max(self._picture.size)
        halvings = int(math.log2(max(longest / max(span, _TUNING.narrowest_view), 1)))
        side = math.ceil(longest / 2**halvings)
        left, top = (
            max(min(round(2 * at / side - 1) * side // 2, length - side), 0)
            for at, length in zip(point, self._picture.size, strict=True)
        )
        return Bounds(left, top, left + side, top + side).clipped(self._whole)

    def _is_cut_off(self, outline: Outline) -> bool:
        view, logits = outline
        rims = logits[:, 1], logits[1], logits[:, -2], logits[-2]
        return any(edge != end and (rim > 0).any() for edge, end, rim in zip(view, self._whole, rims, strict=True))

    def _propose(self, view: Bounds, point: Point, apart_from: Point | None = None) -> np.ndarray:
        return self._propose_for(view, [(point, True), (apart_from, False)] if apart_from else [(point, True)])

    def _propose_for(self, view: Bounds, clicks: Sequence[Click]) -> np.ndarray:
        points, is_inside = map(np.array, zip(*clicks, strict=True))
        shares = to_cells(points, view, (1, 1))
        is_seen = ((shares >= 0) & (shares <= 1)).all(1)
        return self._sam.propose(self._embedding(view), shares[is_seen], is_inside[is_seen].tolist())

    def _embedding(self, view: Bounds) -> list[Tensor]:
        with self._embedding_lock:  # A click that comes while the photo is being prepared waits for that.
            return self._embed_once(view)
