import desktop_app  # noqa: F401 (First, so that every case and baseline has its thread settings.)
