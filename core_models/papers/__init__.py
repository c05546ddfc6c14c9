"""The networks of the papers that Danqing implements, each under its first author's name. See docs/papers."""
