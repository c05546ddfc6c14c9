"""The manual, installed as `danqing_docs` for the Help menu."""
