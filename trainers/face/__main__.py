import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.hub import fetch
from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.face.task import FaceTask
from trainers.resnet import RESNET, FrozenResNet


def make_task(options: argparse.Namespace, device: torch.device) -> FaceTask:
    faces, scenes = list_sources(options.data), list_sources(options.scenes)
    return FaceTask(faces, scenes, FrozenResNet(options.resnet or fetch(RESNET)))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.face", "Train Repair's generator and face finder on aligned faces.", FaceTask)
    parser.add_argument("--scenes", type=Path, nargs="+", default=[], metavar="PATH", help="photos of other things")
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
