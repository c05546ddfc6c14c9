"""Reading what a batch wrote."""

import csv


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def report(folder):
    with (folder / "danqing-report.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
