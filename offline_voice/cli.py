"""This is the `tractor` command. It imports a subcommand only when that is run, to start fast."""

import argparse
import importlib
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from offline_voice.home import COMMAND
from skill import TEACHABLE, Die, Rules, UserError, questions

# Several questions share a public name, and some have none.
_PUBLIC_NAMES = [question.asking for question in questions.BY_NAME.values() if question.asking]
QUESTIONS = list(dict.fromkeys(_PUBLIC_NAMES))
RULES = [str(rules) for rules in Rules]
DICE = [str(die) for die in Die]
MAX_PORT = 65535


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a subcommand, and returns the exit status."""
    if sys.stdout is None:  # A shortcut on Windows starts the game with no console.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
        sys.stderr = sys.stdout
    options = _parse(arguments)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name must not crash an ASCII terminal.
    module_name = f"offline_voice.commands.{options.command.replace('-', '_')}"
    try:
        status: int | None = importlib.import_module(module_name).run(options)
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:  # Nothing is lost, since every change is saved as it happens.
        print("\nBye!", file=sys.stderr)
        return 0
    except BrokenPipeError:  # Python flushes once more on leaving, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status or 0


def _parse(arguments: Sequence[str] | None) -> Namespace:
    """Parses the command line. Unlike argparse alone, it takes files that follow an option."""
    parser = _parser()
    options, left_over = parser.parse_known_args(arguments)
    if not left_over:
        return options
    are_files = "files" in options and not any(word.startswith("-") for word in left_over)
    if are_files:
        options.files += left_over
        return options
    return parser.parse_args(arguments)  # This exits with argparse's own message.


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog=COMMAND, description="Tractor Ride, a game by voice.")
    parser.add_argument("--version", action="version", version=version("tractor-ride"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    play = command("play", "play a game, aloud and offline")
    _add_play_options(play)
    _add_hear_options(command("hear", "say what the game would make of recordings"))
    teach = command("teach", "learn a child's own words, in a lesson or from recordings")
    teach.set_defaults(**vars(play.parse_args([])))  # A lesson runs as `play` does.
    _add_teach_options(teach)
    _add_print_options(command("print", "write a paper set to cut out and fold"))
    command("shortcut", "put a tractor on the desktop, to start the game with")
    command("doctor", "check the speaker, microphone, voice and model")
    command("devices", "list microphones and speakers")
    command("voice-check", "find the speech model that understands your family best")
    _add_settings_options(command("settings", "show or change what is remembered"))
    _add_models_options(command("models", "list speech models, or get Vosk's official small one"))
    _add_serve_options(command("serve", "run the Alexa endpoint"))
    bundle = command("bundle", "write a folder for `ask deploy` to AWS Lambda")
    bundle.add_argument("folder", nargs="?", type=Path, default="tractor-ride-lambda")
    return parser


def _add_play_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--players", metavar="N|NAMES", help="1, 2 or 3, or names: Mia,Tom")
    add("--rules", type=_hyphenated, choices=RULES, help="default: as last time")
    add("--die", type=_hyphenated, choices=DICE, help="real: the children roll")
    add("--new", action="store_true", help="don't offer the saved game")
    add("--board", action="store_true", help="also show the picture board")
    add("--lan", action="store_true", help="show it on a tablet or phone too")
    add("--open", action="store_true", help="as the shortcut does: all in the browser")
    add("--wait", action="store_true", help='never exit: wait for "let\'s play"')
    add("--port", type=_port, default=8765, help="the board's port (default: 8765)")
    add("--text", action="store_true", help="type and read, with no sound")
    add("--seed", type=int, help="the same seed and words give the same game")
    _add_listening_options(parser)


def _add_hear_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--asking", type=_underscored, choices=QUESTIONS, required=True)
    add("--die", type=_hyphenated, choices=DICE, help="voice: a figure is a guess at a clue")
    add("files", nargs="+", metavar="FILE", help="WAV, FLAC, MP3 or Ogg")
    _add_listening_options(parser)


def _add_teach_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_exclusive = parser.add_mutually_exclusive_group().add_argument
    add("--players", metavar="N|NAMES", help="who has a lesson")
    add_exclusive("what", nargs="?", type=_hyphenated, choices=TEACHABLE, help="what it means")
    add("files", nargs="*", metavar="FILE", help="at least three tries in all")
    add_exclusive("--list", action="store_true", help="show what is known")
    add_exclusive("--drop", type=_hyphenated, metavar="WHICH", help="a number, a meaning, or all")
    _add_listening_options(parser)


def _add_listening_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, metavar="DIR", help="another Vosk model")
    add("--explain", action="store_true", help="say why speech counts or not")
    add("--json", action="store_true", help="print JSON lines")


def _add_print_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, default="tractor-ride.pdf", metavar="FILE.pdf")
    add("--paper", type=_hyphenated, choices=("a4", "letter"), default="a4")


def _add_settings_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--voice", help="default, system, ljspeech, cori, or a pyttsx3 voice id")
    add("--rate", type=int, help="words a minute")
    add("--volume", type=int, help="1 to 100")
    add("--model", metavar="NAME", help=f"one that `{COMMAND} models` lists")
    add("--microphone", metavar="NAME", help="part of its name, or default")
    add("--speaker", metavar="NAME", help="part of its name, or default")


def _add_models_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("list", "get"), default="list")
    add("--url", help="get this zip instead")
    add("--sha256", help="the checksum of that zip, if it is another model")


def _add_serve_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1")
    add("--port", type=_port, default=8080)
    add("--skill-id", metavar="ID", help="from the Alexa developer console")
    add("--no-verify", action="store_true", help="for test clients, on loopback")


def _hyphenated(text: str) -> str:
    """Normalises a choice, so that "Own figure" and "own_figure" both give "own-figure"."""
    words = text.lower().replace("_", " ").split()
    return "-".join(words)


def _underscored(text: str) -> str:
    """Normalises a question's name, so that "Yes-no" gives "yes_no"."""
    return _hyphenated(text).replace("-", "_")


def _port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > MAX_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {MAX_PORT}")
    return int(text)
