"""Weights, samples, the icon and translations. Installed as `danqing_assets`."""
