"""This package learns a child's own words from three examples, and recognises them in play.

The word embedder (embedder.py) turns a spoken word into numbers, word_templates.py compares those
with the stored examples, and lesson.py collects the examples.
"""
