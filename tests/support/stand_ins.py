"""stand_ins.py PLATFORM FOLDER TEXT...: speaks through pyttsx3's driver for Windows or macOS.

The system's synthesiser is a stand-in that writes the text itself, which is then printed.
"""

import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyttsx3  # noqa: F401  # While the platform is still the real one.

from offline_voice.speaking import engines


def windows():
    """SAPI writes a file before `Speak` returns, and sends no event for it."""

    def create(name):
        thing = MagicMock()
        thing.GetVoices.return_value = [thing.Voice]
        thing.Open = lambda path, _: setattr(thing, "path", path)
        thing.Speak = lambda text, *_: Path(thing.AudioOutputStream.path).write_text(text)
        return thing

    comtypes = MagicMock()
    comtypes.client.CreateObject = create
    return {
        **{"comtypes": comtypes, "comtypes.client": comtypes.client, "comtypes.gen": comtypes.gen},
        "pythoncom": MagicMock(),
    }


def macos():
    """Speech is written from the run loop, unless it is stopped first."""
    due, stoppers = [], []

    class NSObject:
        alloc = classmethod(lambda cls: cls())

    class Stopper(NSObject):
        addRunLoopStopper_toRunLoop_ = staticmethod(lambda stopper, _: stoppers.append(stopper))  # noqa: N815
        removeRunLoopStopperFromRunLoop_ = staticmethod(lambda _: stoppers.pop())  # noqa: N815

        def shouldRun(self):  # noqa: N802
            return not self.shouldStop

    def synthesiser(_):
        voice = MagicMock()

        def speak(text, path):
            [driver] = voice.setDelegate_.call_args.args
            voice.stopSpeaking.reset_mock()

            def finish():
                if not voice.stopSpeaking.called:
                    Path(path).write_text(text)
                    driver.speechSynthesizer_didFinishSpeaking_(voice, True)

            due.append(finish)

        voice.startSpeakingString_toURL_ = speak
        return voice

    def run_once(*_):
        if due:
            due.pop(0)()
        return True

    foundation, kit, tools = MagicMock(NSObject=NSObject), MagicMock(), MagicMock()
    foundation.NSURL.fileURLWithPath_ = str
    foundation.NSRunLoop.currentRunLoop().runMode_beforeDate_ = run_once
    timers = foundation.NSTimer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_
    timers.side_effect = lambda _, driver, *rest: due.insert(0, lambda: driver.onPumpFirst_(None))
    kit.NSSpeechSynthesizer.alloc().initWithVoice_ = synthesiser
    tools.AppHelper.PyObjCAppHelperRunLoopStopper = Stopper
    tools.AppHelper.stopEventLoop = lambda: stoppers and stoppers[-1].stop()
    objc = SimpleNamespace(
        python_method=lambda method: method,
        super=lambda _, self: SimpleNamespace(init=lambda: self),
    )
    return {
        **{"objc": objc, "AppKit": kit, "Foundation": foundation},
        **{"PyObjCTools": tools, "PyObjCTools.AppHelper": tools.AppHelper},
    }


if __name__ == "__main__":
    platform, folder, *texts = sys.argv[1:]
    sys.modules.update(windows() if platform == "win32" else macos())
    sys.platform = platform
    render = engines._system_voice("system", 145, Path(folder))
    for text in texts:
        print(render(text).decode())
