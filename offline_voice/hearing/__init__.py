"""From microphone frames to what the family means."""

import os

# The voice detector would spread each tiny frame over four threads, at several times the cost.
os.environ.setdefault("OMP_THREAD_LIMIT", "1")
