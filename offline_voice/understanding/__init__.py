"""From words to a command, for typed and heard words alike."""
