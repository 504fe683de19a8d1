"""Settings, folders and downloads."""
