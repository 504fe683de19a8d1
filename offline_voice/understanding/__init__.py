"""This package turns words into a command, whether they were typed or heard.

Start at `understand` in meaning.py. It normalises the spelling (spelling.py), looks for a listed
phrase (matcher.py), and falls back on a statistical classifier (fallback.py, classifier.py).
"""
