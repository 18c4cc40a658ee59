"""The `fieldline` command: one module for each subcommand."""
