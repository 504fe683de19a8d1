"""This package turns a reply into sound for the speaker. Start reading at `playback`."""
