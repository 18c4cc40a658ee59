"""Folders of data files, from a listing or from an S3 Inventory."""
