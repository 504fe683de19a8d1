"""The loop, who has the floor, and the household's session."""
