"""The papers' metrics for any weights and test set, measured on what the app's pipelines give."""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from skimage.color import lab2rgb, rgb2lab
from skimage.measure import shannon_entropy
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from tqdm import tqdm

from core_models.colorize.pipeline import Colorizer
from core_models.errors import DanqingError, InputError
from core_models.imaging import Picture
from core_models.imaging.picture import quantise
from core_models.landscape.classes import Label
from core_models.landscape.labelling import label_painting
from core_models.landscape.pipeline import Landscaper
from core_models.repair.frame import Frame
from core_models.repair.pipeline import Repairer
from trainers.command import positive
from trainers.data import Pool, centre_square, list_sources
from trainers.face.damage import hole_of, random_hole
from trainers.metrics import chroma_entropy, coarseness, colorfulness, luma

_SIZE = 256
Figures = Iterator[dict[str, float]]


def _colorize(photos: Iterator[np.ndarray], options: argparse.Namespace) -> Figures:
    colorizer = Colorizer(options.model, options.device, options.encoder)
    for truth in photos:
        if not np.ptp(truth, axis=2).any():  # A grey photo has no true colours, and left grey its PSNR is infinite.
            continue
        grey = quantise(lab2rgb(rgb2lab(truth) * (1, 0, 0)), np.uint8)
        started = time.perf_counter()
        result = colorizer.colorize(Picture(grey[..., 1].copy())).pixels
        yield {
            "seconds": time.perf_counter() - started,
            "psnr": peak_signal_noise_ratio(truth, result),
            "psnr_left_grey": peak_signal_noise_ratio(truth, grey),
            "ssim": structural_similarity(truth, result, channel_axis=2),
            "entropy": shannon_entropy(result),
            "chroma_entropy": chroma_entropy(result),
            "chroma_entropy_of_truth": chroma_entropy(truth),
            "colourfulness": colorfulness(result),
            "colourfulness_of_truth": colorfulness(truth),
        }


def _repair(faces: Iterator[np.ndarray], options: argparse.Namespace) -> Figures:
    repairer, rng = Repairer(options.model, options.device), np.random.default_rng(0)
    masks = Pool(list_sources(options.masks))
    # Shuffled once, so that a few faces still meet every bin of a set that is sorted by size.
    order = rng.permutation(len(masks.sources))
    for index, face in enumerate(faces):
        mask = masks.get(masks.sources[order[index % len(order)]]) if options.masks else None
        if options.masks and mask is None:
            continue
        hole = hole_of(mask["rgb"], _SIZE) if mask else random_hole(rng, _SIZE)
        if not hole.any():
            continue
        truth, result = (
            luma(face),
            luma(repairer.repair(Picture(face), hole, [Frame(_SIZE / 2, _SIZE / 2, _SIZE)]).pixels),
        )
        scores = {
            "psnr": peak_signal_noise_ratio(truth, result),
            "ssim": structural_similarity(truth, result),
            "l1_percent": np.abs(truth.astype(float) - result).mean() / 2.55,
        }
        tenth = 10 * int(10 * hole.mean())
        yield scores | {f"{name} {tenth}-{tenth + 10}% masked": value for name, value in scores.items()}


def _paint(paintings: Iterator[np.ndarray], options: argparse.Namespace) -> Figures:
    landscaper = Landscaper(options.model, options.device)
    for truth in paintings:
        labels = label_painting(truth / np.float32(255))
        result, content = landscaper.paint(labels), labels.clip(max=Label.FREEHAND)
        figures = {"psnr": peak_signal_noise_ratio(truth, result)}
        for name, painting in (("coarseness", result), ("coarseness_of_truth", truth)):
            sizes = coarseness(luma(painting))
            for label in np.unique(content):
                figures[f"{name} {('cloud', 'rock', 'vegetation')[label]}"] = sizes[content == label].mean()
        yield figures


def main(arguments: Sequence[str] | None = None) -> int:
    verbs = {"colorize": _colorize, "repair": _repair, "paint": _paint}
    parser = argparse.ArgumentParser("python -m trainers.evaluate", description=__doc__)
    add = parser.add_argument
    add("verb", choices=verbs)
    add("--data", type=Path, nargs="+", required=True, metavar="PATH", help="image folders, zips or HDF5 files")
    add("--model", metavar="NAME|PATH", help="default: the bundled one")
    add("--masks", type=Path, nargs="+", default=[], metavar="PATH", help="white is the hole; default: generated")
    add("--limit", type=positive(int), metavar="N", help="only the first N images")
    add("--device", default="auto", help="auto, cpu, cuda[:N] or mps")
    add("--encoder", type=Path, metavar="FOLDER", help="holds Colorize's encoder, on an offline machine")
    options = parser.parse_args(arguments)
    values = defaultdict(list)
    try:
        pool = Pool(list_sources(options.data))
        found = (pool.get(source) for source in tqdm(pool.sources, disable=None, leave=False))
        images = islice((centre_square(each["rgb"], _SIZE) for each in found if each), options.limit)
        for figures in verbs[options.verb](images, options):
            for name, value in figures.items():
                values[name].append(value)
        if not values:
            raise InputError("None of the images is readable and suitable.")
    except (DanqingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    means = {name: round(float(np.mean(values[name])), 3) for name in sorted(values)}
    print(json.dumps({"images": len(values["psnr"]), **means}, indent=1))
    return 0


if __name__ == "__main__":
    sys.exit(main())
