"""This package keeps each household's game between sittings. Start reading at `transaction`."""
