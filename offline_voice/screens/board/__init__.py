"""The picture board shows the live game as a web page. `service.py` puts its parts together."""
