"""Each household's game between sittings. `keeper` reads, lets the dialogue respond, and writes."""
