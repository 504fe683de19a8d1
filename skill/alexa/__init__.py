"""The Alexa adapter: envelopes to commands, replies to SSML, and the ways to host it."""
