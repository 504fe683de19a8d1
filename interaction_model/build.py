"""`python -m interaction_model.build` writes the files that follow from the phrases."""

from interaction_model import alexa_model, intents_module

if __name__ == "__main__":
    for generated in (alexa_model, intents_module):
        generated.FILE.write_text(generated.render(), encoding="utf-8")
