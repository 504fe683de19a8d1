"""From microphone frames to what the family means."""
