import argparse
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.catalog import find_model
from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.landscape.labeller import Labeller
from trainers.landscape.paper_task import PRESETS, PaperLandscapeTask
from trainers.landscape.scrolls import BrushExamples, StyleExamples, read_regions
from trainers.landscape.style_task import StyleTask
from trainers.landscape.task import BrushTask
from trainers.resnet import FrozenResNet
from trainers.task import Task


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    is_papers = options.preset in PRESETS
    if not is_papers and (options.classes != 6 or options.labels):
        raise argparse.ArgumentTypeError("--classes and --labels are for the compact, bundled and paper presets")
    if is_papers and options.regions:
        raise argparse.ArgumentTypeError("--regions is for the style and base presets")
    sources, cache = list_sources(options.data), options.out / "cache"
    if is_papers:
        labeller = Labeller(options.labels, sources)
        cache /= f"{options.preset}-{labeller.fingerprint}"
        return PaperLandscapeTask(sources, labeller, PRESETS[options.preset], options.classes, cache)
    regions = read_regions(options.regions, sources) if options.regions else {}
    sources = [source for source in sources if source.name in regions or not options.regions]
    cache /= f"brush-{zlib.crc32(repr(regions).encode()):08x}"
    if options.preset == "base":
        return BrushTask(BrushExamples(sources, regions, cache), FrozenResNet(options.resnet))
    options.start = options.start or find_model("landscape").path
    return StyleTask(StyleExamples(sources, regions, cache), FrozenResNet(options.resnet))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.landscape", "Train Landscape on scans of paintings.", ["style", "base", *PRESETS])
    add = parser.add_argument
    add("--regions", type=Path, metavar="FILE", help="a CSV of the scans to use, with their manner, zoom and box")
    add("--labels", type=Path, metavar="FOLDER", help="your own label maps, named like the paintings")
    add("--classes", type=int, choices=(6, 3), default=6, help="3 makes all vegetation one class")
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
