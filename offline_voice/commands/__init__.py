"""Each subcommand of `tractor` is a module here. Its `run(options)` may return an exit status."""
