"""A child's own words, learnt from three examples."""
