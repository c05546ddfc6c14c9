"""Time each case beside its baseline, and print the table of docs/performance.md."""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

from benchmarks import files, interfaces, landscape, launch, network, paintings, photos, pipelines, stalls
from benchmarks.measuring import Row, Setting
from core_models.landscape.pipeline import Landscaper

CASES: dict[str, Callable[[Setting], Iterator[Row]]] = {
    "landscape": network.whole_landscape,
    "stroke": landscape.stroke,
    "dab": landscape.dab,
    "portrait": pipelines.colorized_portrait,
    "hint": photos.moved_hint,
    "outline": photos.outlines,
    "tone": photos.tone_slider,
    "repair": photos.repair_stroke,
    "clean": pipelines.cleaned_scan,
    "scan": files.huge_scan,
    "folder": files.folder,
    "launch": launch.launch,
    "stalls": stalls.stalls,
    "interfaces": interfaces.each_interface,
    "paintings": paintings.real_paintings,
}
_VERDICTS = {True: "yes", False: "no", None: ""}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; default: all")
    parser.add_argument("--device", default="auto", help="auto, cpu, cuda[:N] or mps")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"there is no case {min(unknown)}")
    device = Landscaper(device=options.device).device_name
    print(f"{platform.platform()}, {os.cpu_count()} cores, torch {torch.__version__}, {device}\n")
    print("| Case | Danqing | Baseline | Result | Aim | Met |\n|---|---|---|---|---|---|")
    for name in options.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            for row in CASES[name](Setting(Path(folder), options.device)):
                print(f"| {' | '.join(row[:-1])} | {_VERDICTS[row.is_met]} |", flush=True)


if __name__ == "__main__":
    main()
