"""From a reply to the speaker."""
