"""The terminal and the picture board. A screen draws a reply, and decides nothing."""
