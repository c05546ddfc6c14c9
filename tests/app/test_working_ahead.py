import threading

import numpy as np
import torch

from core_models.imaging import read_picture
from desktop_app.batch.operations import Colorize
from desktop_app.batch.run import Batch
from desktop_app.engines import Engines
from tests.pictures import gap, saved, small_photo


def test_each_file_gets_its_own_result_or_failure_and_only_in_its_turn(tmp_path, colorizer):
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
