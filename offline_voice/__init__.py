"""This package plays the game on a laptop or a Raspberry Pi: it hears, speaks and shows.

It holds no rules and no dialogue.
"""

import os

# ONNX Runtime reports to Microsoft, unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
