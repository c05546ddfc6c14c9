"""Damaged views of faces and scenes, for the generator and for the finder."""

from collections.abc import Sequence

import cv2
import numpy as np

from core_models.repair.fill import smooth_fill
from core_models.repair.network import FINDER_FRAME
from trainers.data import Arrays, Source, split_pools
from trainers.face.damage import feature_hole, random_hole

FINDER_VIEW = 88
_SCENE_SHARE = 0.12
_NO_FACE = np.zeros(3, np.float32)


class DamagedFaces:
    def __init__(self, faces: Sequence[Source], scenes: Sequence[Source], size: int) -> None:
        self._size = size
        self._faces = split_pools(faces)
        self._scenes = split_pools(scenes) if scenes else None

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        face = self._faces[validation].draw(rng)["rgb"]
        # Without scenes, a face turned on its head stands in for what is not a face.
        scene = self._scenes[validation].draw(rng)["rgb"] if self._scenes else face[::-1].copy()
        is_face = validation or rng.random() > _SCENE_SHARE
        return generator_example(rng, face if is_face else scene, is_face, self._size) | finder_example(
            rng, face, scene
        )


def aligned_frame(face: np.ndarray) -> np.ndarray:
    """Return the frame's centre x, centre y and side: CelebA's centre square, or its match in a tighter crop."""
    height, width = face.shape[:2]
    if height > 1.1 * width:
        return np.array([width / 2, height / 2, width], np.float32)
    return np.array([width / 2, 0.45 * height, 1.09 * height], np.float32)


def generator_example(rng: np.random.Generator, rgb: np.ndarray, is_face: bool, size: int) -> Arrays:
    view = _damaged_view(rng, rgb, is_face, size)
    return view | {"filled": smooth_fill(view["truth"], view["hole"][..., 0])}


def _damaged_view(rng: np.random.Generator, rgb: np.ndarray, is_face: bool, size: int) -> Arrays:
    hole = random_hole(rng, size)
    if is_face:
        zoom, shift = rng.normal(0, 0.06), rng.normal(0, 0.03, 2)
        frame = np.array([*(0.5 + shift) * size, size * np.exp(zoom)], np.float32)
        view = _place(rng, rgb, aligned_frame(rgb), frame, size, cv2.BORDER_REFLECT)
        if (chance := rng.random()) < 0.5:
            hole = feature_hole(rng, size, frame) | (hole & (chance < 0.2))
        # The finder is a little off at times, and now and then misses.
        frame = frame + frame[2] * rng.normal(0, (0.01, 0.01, 0.025)) if rng.random() < 0.93 else _NO_FACE
    else:
        view, frame = _random_crop(rng, rgb, size), _NO_FACE
    truth = _toned(rng, view.astype(np.float32) / 255)
    return {"truth": truth, "hole": hole[..., None], "frame": frame.astype("f4")}


def finder_example(rng: np.random.Generator, face: np.ndarray, scene: np.ndarray) -> Arrays:
    """A scene with, most of the time, a face set into it, at times too large or small to count."""
    face, scene = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (face, scene))
    kind = rng.choice(["face", "other size", "patch", "close-up"], p=[0.45, 0.1, 0.23, 0.22])
    side = FINDER_FRAME * np.exp(rng.uniform(-1, 1) * (1.1 if kind == "other size" else 0.3))
    frame = np.array([*rng.uniform(0.18, 0.82, 2) * FINDER_VIEW, side], np.float32)
    if kind == "close-up":  # An ear, an eye or a collar looks much like a small face.
        view = _random_crop(rng, face, FINDER_VIEW, 0.15, 0.6).astype(np.float32)
    else:
        # Faceless patches are set in the same way, or the finder would learn to look for the join.
        inset = scene if kind == "patch" else face
        view = _place(
            rng,
            inset,
            aligned_frame(inset),
            frame,
            FINDER_VIEW,
            cv2.BORDER_REFLECT if inset is scene else cv2.BORDER_REPLICATE,
        )
        rows, columns = np.ogrid[:FINDER_VIEW, :FINDER_VIEW]
        reach = np.hypot((columns - frame[0]) * 1.25, rows - frame[1]) / frame[2]
        opacity = ((rng.uniform(0.5, 1) - reach) * 8).clip(0, 1)
        view = opacity * view + (1 - opacity) * _random_crop(rng, scene, FINDER_VIEW)
    view = (view / 255) ** np.exp(rng.normal(0, 0.3))
    view = 0.5 + rng.uniform(0.5, 1.3) * (view - 0.5) + rng.normal(0, rng.uniform(0, 0.025), view.shape)
    hole = random_hole(rng, FINDER_VIEW, 0.55) if rng.random() < 0.55 else np.zeros(view.shape, bool)
    if kind == "face" and rng.random() < 0.4:
        hole |= feature_hole(rng, FINDER_VIEW, frame)
    return {
        "finder_grey": smooth_fill(view.astype(np.float32)[..., None], hole),
        "finder_hole": hole[..., None],
        "finder_frame": frame if kind in ("face", "other size") else _NO_FACE,
    }


def _place(
    rng: np.random.Generator, image: np.ndarray, source: np.ndarray, target: np.ndarray, size: int, border: int
) -> np.ndarray:
    """Draw the `source` frame of an image at the `target` frame of a new square, tilted and perhaps mirrored."""
    zoom = float(target[2] / source[2])
    image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    matrix = cv2.getRotationMatrix2D((0, 0), rng.normal(0, rng.choice([2, 2, 9])), 1)
    matrix[:, 0] *= rng.choice([-1, 1])
    matrix[:, 2] = target[:2] - 0.5 - matrix[:, :2] @ (source[:2] * zoom - 0.5)
    return cv2.warpAffine(image, matrix, (size, size), flags=cv2.INTER_CUBIC, borderMode=border)


def _random_crop(
    rng: np.random.Generator, image: np.ndarray, size: int, least: float = 0.3, most: float = 1
) -> np.ndarray:
    height, width = image.shape[:2]
    side = max(round(min(height, width) * rng.uniform(least, most)), 1)
    top, left = rng.integers(height - side + 1), rng.integers(width - side + 1)
    method = cv2.INTER_AREA if side > size else cv2.INTER_CUBIC
    return cv2.resize(image[top : top + side, left : left + side], (size, size), interpolation=method)


def _toned(rng: np.random.Generator, rgb: np.ndarray) -> np.ndarray:
    """One view in four becomes a grey or sepia print."""
    if rng.random() < 0.75:
        return rgb
    warmth = max(rng.uniform(-0.3, 0.3), 0)
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[..., None]
    return (rng.uniform(0, 0.12) + rng.uniform(0.7, 0.88) * grey) ** np.array([1 - warmth, 1, 1 + warmth], np.float32)
