import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.face.paper_task import PRESETS, PaperFaceTask
from trainers.face.task import FaceTask
from trainers.resnet import FrozenResNet
from trainers.task import Task
from trainers.vgg import VGG, FrozenVgg


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    is_ours = options.preset not in PRESETS
    if (options.masks or options.discriminator or options.vgg) if is_ours else options.scenes:
        raise argparse.ArgumentTypeError("--scenes is for the base preset; --masks, --discriminator and --vgg are not")
    faces, scenes, masks = (list_sources(paths) for paths in (options.data, options.scenes, options.masks))
    if is_ours:
        return FaceTask(faces, scenes, FrozenResNet(options.resnet))
    features = FrozenVgg(options.vgg) if options.vgg or options.preset == "paper" else FrozenResNet(options.resnet)
    return PaperFaceTask(faces, masks, PRESETS[options.preset], options.discriminator or "pyramid", features)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.face", "Train Repair on aligned faces.", ["base", *PRESETS])
    add = parser.add_argument
    add("--scenes", type=Path, nargs="+", default=[], metavar="PATH", help="photos of things other than faces")
    add("--masks", type=Path, nargs="+", default=[], metavar="PATH", help="white is the hole; default: generated")
    add("--discriminator", choices=("pyramid", "patch"), help="default: pyramid; patch is the paper's baseline")
    add("--vgg", type=Path, metavar="FILE", help=f"the weights of {VGG.repo}, on an offline machine")
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
