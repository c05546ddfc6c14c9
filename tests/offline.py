from huggingface_hub import constants


def go_offline(monkeypatch, empty_folder):
    """A machine with no network and nothing in its hub cache."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(empty_folder))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
