"""The only code that touches the network: downloading public pretrained models into the Hugging Face cache.

`hf_hub_download` is not used, as it cannot be cancelled while the server is silent, takes its timeouts from the
environment, and may hand over to Xet. These are plain GET requests, with no token and nothing about the machine.
"""

import queue
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

from core_models.checksums import sha256
from core_models.errors import DownloadError
from core_models.progress import Progress, no_progress
from core_models.settings import tr_noop

WEIGHTS_FILE = "model.safetensors"
_SILENCE_SECONDS = 25
_TICK_SECONDS = 0.2


@dataclass(frozen=True)
class Download:
    """Files of a public model on the Hugging Face hub, at one revision."""

    repo: str
    revision: str
    license: str
    size: int
    """Of all its files, in bytes."""
    files: Mapping[str, str | None] = field(hash=False)
    """Each file's name and SHA-256."""
    failure: str = tr_noop(
        "{repo} ({megabytes} MB) could not be downloaded ({cause}). Connect and try again, or set HF_ENDPOINT to a "
        "mirror of Hugging Face."
    )

    @property
    def megabytes(self) -> int:
        return round(self.size / 1e6)


DINOV2 = Download(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "Apache 2.0",
    88_249_960,
    {WEIGHTS_FILE: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
    tr_noop(
        "Colorize needs the {repo} encoder ({megabytes} MB), and it could not be downloaded ({cause}). Connect and try "
        "again, or set HF_ENDPOINT to a mirror of Hugging Face. Or run “danqing models fetch --to FOLDER” on a "
        "connected machine and choose that folder here (on the command line, with --encoder FOLDER). The duller "
        "colorize-global and colorize-dense models need no download."
    ),
)
SAM2 = Download(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "Apache 2.0",
    155_913_759,
    {
        "config.json": "860aff9751b139d83a4ad7df1e5535416fded533e0ead02625edbefcb9953cce",
        WEIGHTS_FILE: "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    },
)


def cached(download: Download) -> Path | None:
    """Return the folder of the hub cache that holds all the download's files, or None. Makes no request."""
    from huggingface_hub import try_to_load_from_cache

    pinned = snapshot_folder(download)
    if all((pinned / name).is_file() for name in download.files):
        return pinned
    # Other programs, and Danqing 0.1.0, fetch the main branch, whose files may be the same under a later revision.
    latest = try_to_load_from_cache(download.repo, next(iter(download.files)))
    if isinstance(latest, str):
        folder = Path(latest).parent
        if all(_is_intact(folder / name, checksum) for name, checksum in download.files.items()):
            return folder
    return None


def fetch(download: Download, progress: Progress = no_progress, folder: Path | None = None) -> Path:
    """Return a folder that holds the download's files: `folder` if given, else the hub cache's, filled if need be.

    While downloading, `progress` gets a share that never falls, at least five times a second, and may raise to cancel.
    The next call continues from there. Raises DownloadError.
    """
    if folder is not None:
        for name in download.files:
            if not (folder / name).is_file():
                raise DownloadError(
                    "{folder} does not hold the {file} of {repo}; choose another folder.",
                    folder=folder,
                    file=name,
                    repo=download.repo,
                )
        return folder
    if found := cached(download):
        return found
    folder, share = snapshot_folder(download), 0.0
    with closing(_download_all(download, folder)) as counts:
        for count in counts:
            progress(share := max(share, min(count / download.size, 0.999)))
    progress(1)
    return folder


def find_encoder(folder: Path | None = None, progress: Progress = no_progress) -> Path:
    """Return the weights file of Colorize's encoder, as `fetch` finds it."""
    return fetch(DINOV2, progress, folder) / WEIGHTS_FILE


def snapshot_folder(download: Download) -> Path:
    """Return where `fetch` puts the download's files."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{download.repo.replace('/', '--')}", "snapshots", download.revision)


def _is_intact(path: Path, checksum: str | None) -> bool:
    return path.is_file() and (checksum is None or sha256(path) == checksum)


def _download_all(download: Download, folder: Path) -> Generator[int, None, None]:
    """Yield the number of bytes on disk. As a generator, it never sees what the caller's progress raises."""
    from filelock import FileLock, Timeout
    from huggingface_hub import hf_hub_url

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock, finished = FileLock(folder.parents[1] / "danqing.lock"), 0
        try:
            while not lock.is_locked:  # Another window or process may be downloading the same files.
                yield 0
                with suppress(Timeout):
                    lock.acquire(_TICK_SECONDS)
            for name, checksum in download.files.items():
                if not (folder / name).is_file():
                    url = hf_hub_url(download.repo, name, revision=download.revision)
                    with closing(_download_file(url, folder / name, checksum)) as counts:
                        yield from (finished + count for count in counts)
                finished += (folder / name).stat().st_size
        finally:
            lock.release()
    except Exception as error:  # Which HTTP library's errors these are depends on the hub client's version.
        cause = str(error).rstrip(".") or type(error).__name__
        raise DownloadError(download.failure, repo=download.repo, megabytes=download.megabytes, cause=cause) from error


def _download_file(url: str, path: Path, checksum: str | None) -> Generator[int, None, None]:
    partial = path.with_name(f"{path.name}.incomplete")
    with partial.open("ab") as file, closing(_receive(url, file.tell())) as chunks:
        for chunk in chunks:
            file.write(chunk)
            yield file.tell()
    if not _is_intact(partial, checksum):
        partial.unlink()
        raise ConnectionError("the server sent a damaged or different file")
    partial.replace(path)


def _receive(url: str, start: int) -> Generator[bytes, None, None]:
    """Yield the file's bytes from `start` on, and b"" at each tick of silence. A thread does the waiting."""
    inbox: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def listen() -> None:
        try:
            for chunk in _request(url, start):
                if abandoned.is_set():
                    return
                inbox.put(chunk)
            inbox.put(None)
        except Exception as error:
            inbox.put(error)

    threading.Thread(target=listen, name="download", daemon=True).start()
    last_heard = time.monotonic()
    try:
        while True:
            try:
                item, last_heard = inbox.get(timeout=_TICK_SECONDS), time.monotonic()
            except queue.Empty:
                if time.monotonic() - last_heard > _SILENCE_SECONDS:
                    raise TimeoutError("the server does not answer") from None
                item = b""
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        abandoned.set()


def _request(url: str, start: int) -> Iterator[bytes]:
    from huggingface_hub import get_session

    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with get_session().stream("GET", url, headers=headers, timeout=_SILENCE_SECONDS + 1) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # All of it is here already.
            return
        if not response.is_success:
            raise ConnectionError(f"HTTP {response.status_code}")
        skip = 0 if response.status_code == HTTPStatus.PARTIAL_CONTENT else start  # A mirror may ignore Range.
        for chunk in response.iter_bytes():
            yield chunk[skip:]
            skip = max(skip - len(chunk), 0)
