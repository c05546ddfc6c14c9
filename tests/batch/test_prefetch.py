import threading
import time
import tracemalloc
from functools import partial

import numpy as np
import pytest
import torch

from core_models.imaging import read_picture
from desktop_app.batch import prefetch
from desktop_app.batch.operations import BatchResult, Colorize, Trace
from desktop_app.batch.run import Batch
from desktop_app.runtime.engines import Engines
from tests.pictures import gap, saved, small_photo


def test_each_file_gets_its_own_result_or_failure_and_only_in_its_turn(tmp_path, colorizer, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)  # With one, the workers' own count could leak unseen.
    photos = [saved(tmp_path / "in" / f"{turns}.png", np.rot90(small_photo(), turns)) for turns in range(4)]
    threads, out = [torch.get_num_threads()], tmp_path / "out"
    batch = Batch(Colorize(), [tmp_path / "in"], out, Engines("cpu"))
    photos[1].unlink()
    assert batch.step().status == "done"
    assert [path.name for path in out.glob("*.png")] == ["0.png"]
    assert [batch.step().status for _ in range(3)] == ["failed", "done", "done"]
    for photo in (photos[0], *photos[2:]):
        assert gap(read_picture(out / photo.name).pixels, colorizer.colorize(read_picture(photo)).pixels) <= 1

    later = threading.Thread(target=lambda: threads.append(torch.get_num_threads()))
    later.start()
    later.join()
    assert threads == [torch.get_num_threads()] * 2


class Copy(Trace):
    """A parallel operation whose memory is its picture's."""

    is_parallel = True

    def apply(self, engines, item, sidecar, progress):
        return BatchResult(read_picture(item.source), "copy")


def test_peak_memory_follows_the_pixel_budget_however_small_the_files(tmp_path, monkeypatch):
    def peak(count, budget):
        for number in range(count):
            assert saved(tmp_path / f"in{count}" / f"{number}.png", blank).stat().st_size < blank.size / 50
        monkeypatch.setattr(prefetch, "PIXEL_BUDGET", budget * blank.size)
        batch = Batch(Copy(), [tmp_path / f"in{count}"], tmp_path / f"out{count}-{budget}", Engines("cpu"))
        tracemalloc.start()
        try:
            while batch.remaining:
                assert batch.step().status == "done"
            return tracemalloc.get_traced_memory()[1] / blank.size
        finally:
            tracemalloc.stop()

    blank = np.zeros((2000, 2000), np.uint8)
    for module in ("prefetch", "run"):
        monkeypatch.setattr(f"desktop_app.batch.{module}.WORKERS", 4)
    alone = peak(1, 1)
    assert peak(6, 1) < alone + 0.5
    assert peak(6, 2) < alone + 1.5 < peak(6, 100)


class Endless(Copy):
    """Only the first file ever finishes."""

    def apply(self, engines, item, sidecar, progress):
        deadline = time.monotonic() + 20
        while item.source.stem != "0" and time.monotonic() < deadline:
            progress(0)
            time.sleep(0.01)
        return super().apply(engines, item, sidecar, progress)


@pytest.mark.parametrize("stop", ["between files", "during a file", "at the end"])
def test_a_batch_that_stops_leaves_no_threads(tmp_path, stop):
    def interrupt(_):
        raise KeyboardInterrupt

    for number in range(3):
        saved(tmp_path / "in" / f"{number}.png", small_photo(16))
    before, started = set(threading.enumerate()), time.monotonic()
    batch = Batch(Copy() if stop == "at the end" else Endless(), [tmp_path / "in"], tmp_path / "out", Engines("cpu"))
    batch.step()
    assert set(threading.enumerate()) - before
    if stop == "between files":
        batch.close()
    elif stop == "during a file":
        with pytest.raises(KeyboardInterrupt):
            batch.step(interrupt)
    else:
        assert [batch.step().status for _ in range(2)] == ["done", "done"]
    assert not set(threading.enumerate()) - before
    assert time.monotonic() - started < 15
    assert len(list((tmp_path / "out").glob("*.png"))) == (3 if stop == "at the end" else 1)
