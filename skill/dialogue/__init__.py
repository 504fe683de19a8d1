"""What the game does with each intent. A handler acts and speaks; `prompts` then asks what next."""
