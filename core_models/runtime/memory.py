"""Telling an out-of-memory error from any other. Few of them have a class of their own."""

import torch

_HOST_SIGNS = ("defaultcpuallocator", "bad_alloc", "bad allocation", "insufficient memory", "cannot allocate memory")
"""From torch's allocator, C++ on Linux and on Windows, OpenCV, and mmap."""
_GPU_SIGNS = ("out of memory", "alloc_failed", "allocation_failed", "cublascreate", "invalid buffer size")
"""From CUDA and MPS, cuBLAS and cuDNN, cuBLAS with no room for its handle, and MPS for one huge tensor."""


def is_host_memory_full(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or _mentions(error, _HOST_SIGNS)


def is_out_of_memory(error: BaseException) -> bool:
    """Return whether the host's memory or a GPU's ran out."""
    return is_host_memory_full(error) or isinstance(error, torch.OutOfMemoryError) or _mentions(error, _GPU_SIGNS)


def release_cached_memory(device: torch.device) -> None:
    if device.type != "cpu":
        torch.get_device_module(device).empty_cache()


def _mentions(error: BaseException, signs: tuple[str, ...]) -> bool:
    is_native = isinstance(error, RuntimeError) or type(error).__module__ == "cv2"
    return is_native and any(sign in str(error).lower() for sign in signs)
