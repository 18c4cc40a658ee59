"""A small company on one machine, for `fieldline demo`."""
