"""`tractor hear` says what the game would make of recordings."""

import json
import sys
from argparse import Namespace

import vosk

from offline_voice.hearing import models
from offline_voice.hearing.files import read
from offline_voice.hearing.heard import start_explaining
from offline_voice.hearing.listener import answers
from offline_voice.hearing.taught import word_templates
from skill import Question, UserError, questions


def run(options: Namespace) -> int:
    model = models.in_use(options.model)
    question = question_for(options.asking, options.die)
    status = 0
    for file in options.files:
        result = {"file": file, "heard": "", "means": "nothing"}
        try:
            result |= _first_answer(model, question, file, explain=options.explain)
        except UserError as error:  # The other files still get their answers.
            print(error, file=sys.stderr)
            result["error"] = str(error)
            status = 1
        if options.json:
            print(json.dumps(result), flush=True)
        elif "error" not in result:
            quotation = f' ("{result["heard"]}")' if result["heard"] else ""
            print(f"{file}: {result['means']}{quotation}")
    return status


def question_for(asking: str, die: str | None = None) -> Question:
    """Returns the question that `--asking` names. With the game's own die, a figure is a clue's."""
    if asking == "figure" and die == "voice":
        return questions.CLUE
    return next(question for question in questions.BY_NAME.values() if question.asking == asking)


def _first_answer(
    model: vosk.Model, question: Question, file: str, *, explain: bool
) -> dict[str, str]:
    """Returns the words and the meaning of the file's first answer, if it holds one."""
    if explain:
        start_explaining(prefix=f"{file}: ")
    found = answers(model, question, read(file), word_templates.on_this_computer)
    if explain:
        found = iter(list(found))  # The whole file is heard, so that all of it is explained.
    heard = next(found, None)
    if heard is None:
        return {}
    return {"heard": heard.text, "means": question.read(heard.command).means}
