"""`tractor doctor` checks saving, the speech model, the voice, the speaker and the microphone.

Each check returns what it found, or raises a `UserError` that names the fix.
"""

import contextlib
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
from offline_voice.table import household
from skill import Cue, UserError
from skill.saves import form
from skill.saves.store import DamagedError, StoreError
from skill.saves.transaction import key_of

RECORDING_SECONDS = 4
TOO_QUIET_DB = -50
CLIPPED_AMPLITUDE = 0.98
MAX_CLIPPED_SHARE = 0.01


def run(options: Namespace) -> int:
    chosen = settings.load()
    with contextlib.closing(PromptRecorder(chosen)) as recorder:
        passed = [
            _report("Saving", _check_saving),
            _report("Model", lambda: _check_model(chosen)),
            _report("Voice", lambda: _check_voice(chosen)),
            _report("Speaker", lambda: _check_speaker(recorder)),
        ]
        # This is read before anybody talks, which would disturb the measurement of the echo.
        interrupting = recorder.sound.how_interrupting_works
        passed.append(_report("Microphone", lambda: _check_microphone(recorder)))
        if recorder.sound.speaker.working and recorder.sound.microphone.working:
            _report("Interrupting", lambda: interrupting)
    return 0 if all(passed) else 1


def _report(name: str, check: Callable[[], str]) -> bool:
    """Runs a check, prints its line, and returns whether it passed."""
    try:
        print(f"ok       {name}: {check()}", flush=True)
    except UserError as error:
        print(f"PROBLEM  {name}: {error}", flush=True)
        return False
    return True


def _check_saving() -> str:
    files.check_writable(data_folder())
    if household.save_file().exists():
        _check_the_save()
    return str(data_folder())


def _check_the_save() -> None:
    try:
        with contextlib.closing(household.saves()) as store:
            text = store.inspect(key_of(household.USER_ID))
            if text is not None:
                form.from_text(text)
    except (DamagedError, form.UnreadableSaveError) as error:
        raise UserError(
            f"{household.save_file()} is damaged. "
            f"`{COMMAND} play` will set it aside, and start afresh."
        ) from error
    except StoreError as error:
        raise UserError(str(error)) from error


def _check_model(chosen: Settings) -> str:
    folder = models.chosen(chosen.model)
    if not knows(models.load(folder), "roll pig sheep farmer"):
        raise UserError(
            f"{folder.name} lacks the game's words. Run: {COMMAND} settings --model default"
        )
    return folder.name


def _check_voice(chosen: Settings) -> str:
    seconds = try_out(chosen.voice, chosen.rate)
    return f"{chosen.voice}, {seconds:.1f} s of speech made"


def _check_speaker(recorder: PromptRecorder) -> str:
    if not recorder.sound.speaker.opened():
        raise UserError(
            f"No speaker found. Plug one in, or choose one that `{COMMAND} devices` lists."
        )
    recorder.say(Cue("doctor_hello"))
    return f"I said hello. If you heard nothing, turn it up or see `{COMMAND} devices`."


def _check_microphone(recorder: PromptRecorder) -> str:
    print("         Say something now, from where the children sit.", flush=True)
    audio = recorder.record(seconds=RECORDING_SECONDS)
    if not audio.any():
        raise UserError(MUTED)
    remove_hum = HighPass(ABOVE_THE_HUM)
    peak_level = max(level(remove_hum(frame)) for frame in frames(audio))
    peak_db = 20 * np.log10(peak_level)
    if peak_db < TOO_QUIET_DB:
        raise UserError(f"Very quiet ({peak_db:.0f} dB). Turn its level up, or move it closer.")
    is_clipped = np.abs(audio) > CLIPPED_AMPLITUDE
    if np.mean(is_clipped) > MAX_CLIPPED_SHARE:
        raise UserError("So loud that it distorts. Turn its level down.")
    return f"your voice reached {peak_db:.0f} dB"
