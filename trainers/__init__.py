"""Offline training of the models that Danqing runs."""
