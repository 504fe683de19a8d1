"""The Alexa adapter turns requests into commands and replies into SSML, and hosts the skill."""
