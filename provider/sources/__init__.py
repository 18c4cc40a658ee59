"""Each type of source is a folder: `Options` in `options.py`, and `harvest(options, context)` in `source.py`."""
