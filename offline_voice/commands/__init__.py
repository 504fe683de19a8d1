"""One module for each subcommand of `tractor`, with `run(options)` returning the exit status."""
