"""The recipe that rebuilds the built-in speech model. See docs/model.md."""
