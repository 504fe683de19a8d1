"""This package takes the game's own sound out of the microphone. Start reading at `canceller`.

It uses the usual terms of acoustic echo cancellation:

- The *reference* is the sound that was handed to the speaker. A *position* in it counts the
  speaker's samples.
- The *echo* is what the microphone picks up of the reference.
- The *error* is the microphone's frame minus the estimated echo. It holds the family's voices, the
  room's noise, and the *residual echo* that the estimate missed.

The tiny numbers that are added to divisors, such as 1e-9, only prevent a division by zero.
"""
