"""Takes the game's own sound out of the microphone. Start reading at `canceller`."""
