"""Each type of destination is a folder: `Options` in `options.py`, and `Publisher` in `publisher.py`.

A publisher is made from its options and the project, and has an `address` and `deliver(outbox)`.
"""
