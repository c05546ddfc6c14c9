import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.colorize.encoder import load_encoder
from core_models.damage.detector import Detector
from core_models.hub import find_encoder
from trainers.command import add_encoder_option, add_resnet_option, make_parser, run_trainer
from trainers.damage.examples import DamageExamples
from trainers.damage.mending_task import MendingTask
from trainers.damage.sheets import Sheets
from trainers.damage.sound import SoundCrops
from trainers.damage.task import DamageTask
from trainers.data import list_sources
from trainers.resnet import FrozenResNet
from trainers.task import Task


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    photos, faces, old = (list_sources(paths) for paths in (options.data, options.faces, options.old))
    crops = SoundCrops(photos, faces, old)
    examples = DamageExamples(crops, Sheets(options.damage))
    if options.preset == "mender":
        return MendingTask(examples.to_mend, FrozenResNet(options.resnet))
    encoder_file = find_encoder(options.encoder)
    if options.start:
        crops.mine(Detector(options.start, device, encoder_file.parent))
    encoder = load_encoder(encoder_file, device)
    return DamageTask(examples.to_find, encoder.bfloat16() if options.precision == "bf16" else encoder)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser(
        "trainers.damage",
        "Train the damage detector, or the mender, on sound photos that it damages.",
        ("detector", "mender"),
    )
    add = parser.add_argument
    add("--faces", type=Path, nargs="+", default=[], metavar="PATH", help="sound portraits")
    add("--old", type=Path, nargs="+", default=[], metavar="PATH", help="old photos, which may have a little dust")
    add("--damage", type=Path, metavar="ZIP", help="outlines of real dust, stamps and textures; default: all drawn")
    add_encoder_option(parser)
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
