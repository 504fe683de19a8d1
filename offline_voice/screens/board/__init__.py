"""The picture board: the live game as a page on this computer."""
