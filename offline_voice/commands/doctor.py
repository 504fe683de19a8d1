"""tractor doctor"""

import contextlib
import uuid
from argparse import Namespace
from collections.abc import Callable

import numpy as np

from offline_voice.hearing import models
from offline_voice.hearing.recogniser import knows
from offline_voice.home import COMMAND, data_folder, files, settings
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import frames, level
from offline_voice.sound.devices import MUTED
from offline_voice.sound.high_pass import ABOVE_THE_HUM, HighPass
from offline_voice.speaking.prompt_recorder import PromptRecorder
from offline_voice.speaking.voice import try_out
from offline_voice.table.household import HOUSEHOLD, save_file
from skill import Cue, UserError
from skill.saves import form
from skill.saves.sqlite import FamilyFile
from skill.saves.store import DamagedError, StoreError
from skill.saves.transaction import key_of

TOO_QUIET_DB, CLIPPED_SHARE = -50, 0.01


def run(options: Namespace) -> int:
    chosen = settings.load()
    with contextlib.closing(PromptRecorder(chosen)) as check:
        fine = [
            _report("Saving", _saving),
            _report("Model", lambda: _model(chosen)),
            _report("Voice", lambda: _voice(chosen)),
            _report("Speaker", lambda: _speaker(check)),
        ]
        interrupting = check.sound.how_interrupting_works  # Before anybody talks.
        fine.append(_report("Microphone", lambda: _microphone(check)))
        if check.sound.speaker.working and check.sound.microphone.working:
            _report("Interrupting", lambda: interrupting)
    return int(not all(fine))


def _report(name: str, check: Callable[[], str]) -> bool:
    try:
        print(f"ok       {name}: {check()}", flush=True)
    except UserError as error:
        print(f"PROBLEM  {name}: {error}", flush=True)
        return False
    return True


def _saving() -> str:
    files.write(trial := data_folder() / f"trial-{uuid.uuid4()}", " " * 100_000)
    trial.unlink()
    if save_file().exists():
        _read_the_save()
    return str(data_folder())


def _read_the_save() -> None:
    try:
        with contextlib.closing(FamilyFile(save_file())) as saves:
            if (text := saves.peek(key_of(HOUSEHOLD))) is not None:
                form.from_text(text)
    except (DamagedError, form.UnreadableSaveError) as error:
        raise UserError(
            f"{save_file()} is damaged. `{COMMAND} play` will set it aside, and start afresh."
        ) from error
    except StoreError as error:
        raise UserError(str(error)) from error


def _model(chosen: Settings) -> str:
    folder = models.chosen(chosen.model)
    if not knows(models.load(folder), "roll pig sheep farmer"):
        raise UserError(
            f"{folder.name} lacks the game's words. Run: {COMMAND} settings --model default"
        )
    return folder.name


def _voice(chosen: Settings) -> str:
    return f"{chosen.voice}, {try_out(chosen.voice, chosen.rate):.1f} s of speech made"


def _speaker(check: PromptRecorder) -> str:
    if not check.sound.speaker.opened():
        raise UserError(
            f"No speaker found. Plug one in, or choose one that `{COMMAND} devices` lists."
        )
    check.say(Cue("doctor_hello"))
    return f"I said hello. If you heard nothing, turn it up or see `{COMMAND} devices`."


def _microphone(check: PromptRecorder) -> str:
    print("         Say something now, from where the children sit.", flush=True)
    audio = check.record(seconds=4)
    if not audio.any():
        raise UserError(MUTED)
    decibels = 20 * np.log10(max(map(level, map(HighPass(ABOVE_THE_HUM), frames(audio)))))
    if decibels < TOO_QUIET_DB:
        raise UserError(f"Very quiet ({decibels:.0f} dB). Turn its level up, or move it closer.")
    if np.mean(np.abs(audio) > 0.98) > CLIPPED_SHARE:
        raise UserError("So loud that it distorts. Turn its level down.")
    return f"your voice reached {decibels:.0f} dB"
