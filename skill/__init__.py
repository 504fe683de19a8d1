"""The Alexa skill: the one dialogue, which the offline game runs too."""
