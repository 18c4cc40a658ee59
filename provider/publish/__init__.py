"""Each type of destination is a folder: `Options` in `options.py`, and `Hook` and `deliver` in `publisher.py`."""
