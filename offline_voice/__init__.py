"""The game on a laptop or Raspberry Pi: hearing, speaking and showing. No rules, no dialogue."""
