"""This script runs the speech engine's process as if on Windows or macOS.

    stand_ins.py PLATFORM VOICE RATE

pyttsx3's real driver for that platform runs over stand-ins for the system's libraries. In place of
sound, they save the text itself. They hang once they have saved a text that ends in "...".
"""

import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyttsx3  # noqa: F401  # It must be imported while the platform is still the real one.

from offline_voice.speaking import engines


def save_speech(text, path):
    Path(path).write_text(text)
    if text.endswith("..."):
        threading.Event().wait()


def windows_modules():
    """Stands in for SAPI, which writes a file before `Speak` returns, and sends no event for it."""

    def create_object(_name):
        """Returns an object that serves as a voice or as a file stream."""
        com_object = MagicMock()

        def open_file(path, _mode):
            com_object.path = path

        def speak(text, *_):
            save_speech(text, com_object.AudioOutputStream.path)

        com_object.GetVoices.return_value = [com_object.Voice]
        com_object.Open = open_file
        com_object.Speak = speak
        return com_object

    comtypes = MagicMock()
    comtypes.client.CreateObject = create_object
    return {
        "comtypes": comtypes,
        "comtypes.client": comtypes.client,
        "comtypes.gen": comtypes.gen,
        "pythoncom": MagicMock(),
    }


class NSObject:
    """This class stands in for the root of Cocoa's classes."""

    @classmethod
    def alloc(cls):
        return cls()


class RunLoopStopper(NSObject):
    """This class stands in for PyObjC's way of stopping a run loop. The names are PyObjC's."""

    running = []  # noqa: RUF012

    @classmethod
    def addRunLoopStopper_toRunLoop_(cls, stopper, _run_loop):  # noqa: N802
        cls.running.append(stopper)

    @classmethod
    def removeRunLoopStopperFromRunLoop_(cls, _run_loop):  # noqa: N802
        cls.running.pop()

    @classmethod
    def stop_the_innermost(cls):
        if cls.running:
            cls.running[-1].stop()

    def shouldRun(self):  # noqa: N802
        return not self.shouldStop


class FakeRunLoop:
    """This run loop writes the speech, as macOS does, unless the speech is stopped first."""

    def __init__(self):
        self._tasks = []

    def run_once(self, *_):
        if self._tasks:
            task = self._tasks.pop(0)
            task()
        return True

    def schedule_timer(self, _interval, driver, *_):
        self._tasks.insert(0, lambda: driver.onPumpFirst_(None))

    def new_synthesiser(self, _voice):
        synthesiser = MagicMock()

        def finish_speaking(text, path, driver):
            if not synthesiser.stopSpeaking.called:
                save_speech(text, path)
                driver.speechSynthesizer_didFinishSpeaking_(synthesiser, True)

        def start_speaking(text, path):
            [driver] = synthesiser.setDelegate_.call_args.args
            synthesiser.stopSpeaking.reset_mock()
            self._tasks.append(lambda: finish_speaking(text, path, driver))

        synthesiser.startSpeakingString_toURL_ = start_speaking
        return synthesiser


def macos_modules():
    """Stands in for PyObjC and the parts of Cocoa that pyttsx3 uses."""
    run_loop = FakeRunLoop()

    foundation = MagicMock(NSObject=NSObject)
    foundation.NSURL.fileURLWithPath_ = str
    foundation.NSRunLoop.currentRunLoop().runMode_beforeDate_ = run_loop.run_once
    timer = foundation.NSTimer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_
    timer.side_effect = run_loop.schedule_timer

    app_kit = MagicMock()
    app_kit.NSSpeechSynthesizer.alloc().initWithVoice_ = run_loop.new_synthesiser

    tools = MagicMock()
    tools.AppHelper.PyObjCAppHelperRunLoopStopper = RunLoopStopper
    tools.AppHelper.stopEventLoop = RunLoopStopper.stop_the_innermost

    objc = SimpleNamespace(
        python_method=lambda method: method,
        super=lambda _class, instance: SimpleNamespace(init=lambda: instance),
    )
    return {
        "objc": objc,
        "AppKit": app_kit,
        "Foundation": foundation,
        "PyObjCTools": tools,
        "PyObjCTools.AppHelper": tools.AppHelper,
    }


if __name__ == "__main__":
    platform, voice, rate = sys.argv[1:]
    sys.modules.update(windows_modules() if platform == "win32" else macos_modules())
    sys.platform = platform
    engines.main(voice, int(rate))
