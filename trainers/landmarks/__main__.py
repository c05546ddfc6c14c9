import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.catalog import find_model
from core_models.errors import InputError
from core_models.repair.network import RepairNetwork
from core_models.runtime.device import CPU
from core_models.runtime.weights import load_weights
from trainers.command import make_parser, run_trainer
from trainers.data import list_sources, split
from trainers.landmarks.examples import DamagedViews
from trainers.landmarks.task import LandmarkTask
from trainers.landmarks.tiles import decoy_tiles, face_tiles
from trainers.task import Task


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    faces = [list(face_tiles(part)) for part in split(list_sources(options.data))]
    if not all(faces):
        raise InputError("Too few of the images are listed in landmarks.json.")
    finder = load_weights(find_model("repair").path, [RepairNetwork], CPU).finder
    scenes = split(list_sources(options.scenes)) if options.scenes else ([], [])
    return LandmarkTask(DamagedViews(faces, [list(decoy_tiles(part, finder)) for part in scenes]))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.landmarks", "Train the landmark network on faces that have a landmarks.json.")
    parser.add_argument("--scenes", type=Path, nargs="+", default=[], metavar="PATH", help="photos of other things")
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
