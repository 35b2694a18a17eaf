"""Each benchmark has a function `run`, which yields its results. See docs/performance.md."""
