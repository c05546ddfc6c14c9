"""Fit the head that reads paintings: `python -m trainers.landscape.reader --help`. It takes a few minutes."""

import argparse
import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.encoder import Encoder, load_encoder
from core_models.hub import find_encoder
from core_models.landscape.classes import Label
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.reading import Part
from core_models.landscape.reading.network import PATCHES, ReaderConfig, ReaderHead, patch_features, summary_of
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Scene
from core_models.landscape.settings import STYLES, PaintSettings
from core_models.landscape.writing import InscriptionSettings, SealSettings, carve_seal, write_inscription
from core_models.runtime.device import CPU, quickest_float
from core_models.runtime.weights import save_weights
from trainers.data import Source, list_sources
from trainers.landscape.sketches import SIDE, random_sketch

BOXES = Path(__file__).with_name("reader_boxes.csv")
"""Model-labelled. Each cell lists boxes as left, top, right and bottom in per cent. Outside `sheet` is the mount."""
_UNKNOWN = 255
_DRAWN = 9
_GLANCES = 200
"""Of photographs, and of paintings."""
_VERSE = "空山新雨后天气晚来秋明月松间照清泉石上流"
Example = tuple[np.ndarray, np.ndarray]
"""A picture, and the parts of it that are known."""


def boxed(sources: Sequence[Source]) -> Iterator[Example]:
    by_name = {source.name: source for source in sources}
    for row in csv.DictReader(BOXES.read_text("utf-8").splitlines()):
        parts = np.full((400, 400), Part.MOUNT if row["sheet"] else _UNKNOWN, np.uint8)
        columns = {"sheet": _UNKNOWN} | {part.name.lower(): part for part in Part if part != Part.MOUNT}
        for column, value in columns.items():
            for box in filter(None, row[column].split(";")):
                left, top, right, bottom = (round(4 * float(edge)) for edge in box.split())
                parts[top:bottom, left:right] = value
        yield by_name[row["name"]].read(), parts


def drawn(rng: np.random.Generator) -> Iterator[Example]:
    """Our own paintings, with writing and seals on rock as well as on paper."""
    landscaper = Landscaper(device="cpu")
    for number in range(_DRAWN):
        labels = random_sketch(rng)
        settings = PaintSettings(number, STYLES[number % 3], ("#faf8f2", "#efe6d2", "#dfc9a0")[number // 3 % 3])
        words = InscriptionSettings("".join(rng.permutation(list(_VERSE))[: rng.integers(4, 20)]), 12 + 3 * number % 14)
        verse = write_inscription(words, rng.uniform(50, SIDE - 50), 100)
        carvings = (
            SealSettings(words.text[:4], cut, size=int(rng.integers(18, 44))) for cut in ("intaglio", "relief") * 2
        )
        seals = tuple(carve_seal(carving, *rng.uniform(25, SIDE - 25, 2)) for carving in carvings)
        scene = Scene.of(labels, settings)
        bare = landscaper.render(scene, paper=False)[..., 3]
        paint, parts = cv2.blur(bare, (9, 9)), np.full_like(labels, _UNKNOWN)
        parts[(paint < 3) & (labels == Label.CLOUD)] = Part.PAPER
        parts[(paint > 25) & (labels == Label.ROCK)] = Part.ROCK
        parts[(paint > 50) & (labels > Label.ROCK)] = Part.TREES
        for imprint in (verse, *seals):
            parts[imprint.bounds.grown(-2).clipped(scene.bounds).slices] = Part.WRITING
        yield landscaper.render(replace(scene, inscriptions=(verse,), seals=seals), scale=2), parts


def varied(rng: np.random.Generator, rgb: np.ndarray, parts: np.ndarray) -> Example:
    """A closer, mirrored view in other light."""
    share = rng.uniform(0.6, 0.9)
    top, left = rng.choice([0, 1 - share], 2)
    rgb, parts = (
        each[int(top * len(each)) :, int(left * each.shape[1]) :][
            : int(share * len(each)), : int(share * each.shape[1])
        ]
        for each in (rgb, parts)
    )
    grey = rng.uniform(0, 0.7) * (np.full((3, 3), 1 / 3) - np.eye(3))
    light = (np.eye(3) + grey) * rng.uniform(0.92, 1.08, (3, 1)) * rng.uniform(0.75, 1.15)
    return cv2.transform(cv2.flip(rgb, 1), light), cv2.flip(parts, 1)


def labelled_patches(encoder: Encoder, rgb: np.ndarray, parts: np.ndarray, patches: int) -> tuple[Tensor, Tensor]:
    """Return the features and the part of each patch that lies mostly in one known part."""
    features = patch_features(encoder, rgb, patches)
    grid = features.shape[1], features.shape[0]
    shares = torch.from_numpy(np.dstack([resized((parts == part).astype(np.float32), grid) for part in Part]))
    known = shares.amax(2) > 0.6
    return features[known], shares.argmax(2)[known]


def fit_parts(network: nn.Module, examples: Sequence[tuple[Tensor, Tensor]], steps: int = 1500) -> None:
    features, parts = (torch.cat(each) for each in zip(*examples, strict=True))
    # A small seal counts for nearly as much as a whole sky.
    weights = torch.cat([each.bincount()[each].float() ** -0.6 for _, each in examples])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, steps)
    for batch in torch.multinomial(weights, steps * 256, True).view(steps, -1):
        optimizer.zero_grad()
        functional.cross_entropy(network(features[batch]), parts[batch], label_smoothing=0.03).backward()
        optimizer.step()
        schedule.step()


def fit_photograph(network: nn.Module, summaries: Tensor, truth: Tensor) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), 1e-3, weight_decay=1)
    for _ in range(300):
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(network(summaries)[:, 0], truth.float()).backward()
        optimizer.step()


def glances(rng: np.random.Generator, sources: Sequence[Source]) -> Iterator[np.ndarray]:
    """A third are grey, so that colour does not decide."""
    for number, index in enumerate(rng.permutation(len(sources))[:_GLANCES]):
        rgb = sources[index].read()
        yield rgb if number % 3 else cv2.transform(rgb, np.full((3, 3), 1 / 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=f"the scans that {BOXES.name} names")
    parser.add_argument("--paintings", type=Path, nargs="+", required=True, help="any other paintings")
    parser.add_argument("--photos", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True, help="the weights file")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    torch.manual_seed(0)
    encoder = load_encoder(find_encoder(), CPU).to(quickest_float(CPU))

    real, ours = list(boxed(list_sources([arguments.data]))), list(drawn(rng))
    views = [
        [labelled_patches(encoder, *example, PATCHES), labelled_patches(encoder, *varied(rng, *example), PATCHES // 2)]
        for example in real + ours
    ]
    paintings = [*glances(rng, list_sources(arguments.paintings)), *(rgb for rgb, _ in real + ours)]
    photos = list(glances(rng, list_sources(arguments.photos)))
    summaries = torch.stack([summary_of(encoder, rgb) for rgb in paintings + photos])
    is_photograph = torch.arange(len(summaries)) >= len(paintings)

    trial, held_out = ReaderHead(ReaderConfig()), range(1, len(real), 4)
    fit_parts(trial.parts, [view for index, each in enumerate(views) if index not in held_out for view in each])
    features, parts = (torch.cat(each) for each in zip(*(views[index][0] for index in held_out), strict=True))
    found = trial.eval().parts(features).argmax(1)
    recall = {part.name.lower(): round(float((found[parts == part] == part).float().mean()), 3) for part in Part}
    fit_photograph(trial.photograph, summaries[::2], is_photograph[::2])
    right = (trial.photograph(summaries[1::2])[:, 0] > 0) == is_photograph[1::2]
    print(f"Recall on {len(held_out)} held-out scans: {recall}. Photograph or not: {right.sum()} of {len(right)}.")

    head = ReaderHead(ReaderConfig())
    fit_parts(head.parts, [view for each in views for view in each])
    fit_photograph(head.photograph, summaries, is_photograph)
    save_weights(head, arguments.out, {"scans": len(real), "held_out_recall": recall})


if __name__ == "__main__":
    main()
