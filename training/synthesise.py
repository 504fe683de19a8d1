"""Synthetic speech: commands, toddler talk and table talk in many voices, cached on disk."""

import hashlib
import io
import random
import re
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from training import kokoro, lexicon, script
from training.corpus import RATE, Audio, Recording

# None of these, nor any part of a blend, is a voice of the test set.
ENGLISH = [
    *("af_alloy", "af_bella", "af_jessica", "af_kore", "af_nova", "af_river", "af_sky"),
    *("am_adam", "am_echo", "am_eric", "am_onyx", "am_santa", "bf_emma", "bm_daniel", "bm_lewis"),
]
ACCENTED = [
    *("ef_dora", "ff_siwis", "hf_alpha", "hf_beta", "if_sara", "im_nicola", "jf_alpha"),
    *("jf_nezumi", "jf_tebukuro", "pf_dora", "pm_alex", "zf_xiaoni", "zf_xiaoyi", "zm_yunxia"),
]
HELD_OUT = ["af_aoede", "am_liam", "bf_alice"]

IPA = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "AA:ɑː AE:æ AH:ʌ AO:ɔː AW:aʊ AY:aɪ B:b CH:tʃ D:d DH:ð EH:ɛ ER:ɚ EY:eɪ F:f G:ɡ HH:h IH:ɪ "  # noqa: RUF001
        "IY:iː JH:dʒ K:k L:l M:m N:n NG:ŋ OW:oʊ OY:ɔɪ P:p R:ɹ S:s SH:ʃ T:t TH:θ UH:ʊ UW:uː V:v "  # noqa: RUF001
        "W:w Y:j Z:z ZH:ʒ"
    ).split()
)
STRESS = "\N{MODIFIER LETTER VERTICAL LINE}"


@dataclass(frozen=True)
class Job:
    engine: str
    voice: str  # For Kokoro, "a+b" is an even blend of two voices.
    text: str
    toddler: bool = False

    @property
    def name(self) -> str:
        return f"{self.engine}-{hashlib.sha256(repr(self).encode()).hexdigest()[:12]}"


def _toddler_word(word: str, rng: random.Random) -> str:
    forms = lexicon.pronunciations(word.lower())
    first, *rest = re.split(f"({lexicon.VOWEL})", rng.choice(forms[1:] or forms), maxsplit=1)
    before, after = ("".join(IPA[p] for p in part.split()) for part in (first, "".join(rest)))
    if word.lower() in ("the", "a"):
        return before + "ə"
    return before + STRESS + after[0] + after[1:].replace("ʌ", "ə")


def _phonemes(job: Job) -> str:
    if job.toddler:
        rng = random.Random(job.name)
        return re.sub(r"[A-Za-z']+", lambda word: _toddler_word(word[0], rng), job.text)
    return kokoro.phonemes(job.text, job.voice)


def _kokoro(job: Job, voices: Path) -> tuple[Audio, int]:
    return kokoro.speak(_phonemes(job), job.voice, voices), kokoro.RATE


def _piper(job: Job) -> tuple[Audio, int]:
    model = ("rhasspy/piper-voices", f"en/en_US/{job.voice}/medium/en_US-{job.voice}-medium.onnx")
    config = PiperConfig.from_dict(kokoro.settings(model[0], f"{model[1]}.json"))
    voice = PiperVoice(kokoro.network(*model), config)
    pace = SynthesisConfig(length_scale=random.Random(job.name).uniform(0.95, 1.4))
    tokens = voice.phonemes_to_ids(list(_phonemes(job)))
    return np.asarray(voice.phoneme_ids_to_audio(tokens, pace)), config.sample_rate


def _command_line(job: Job) -> tuple[Audio, int]:
    command = {
        "flite": ["flite", "-voice", job.voice, "-t", job.text, "-o", "/dev/stdout"],
        "espeak": ["espeak-ng", "-v", job.voice, "-s", "150", "--stdout", job.text],
    }[job.engine]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    audio, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
    return audio, rate


def _render(job: Job, folder: Path, voices: Path) -> Recording:
    path = folder / f"{job.name}.flac"
    if not path.exists():
        engines = {"kokoro": partial(_kokoro, voices=voices), "piper": _piper}
        audio, rate = engines.get(job.engine, _command_line)(job)
        soundfile.write(path, soxr.resample(audio, rate, RATE).clip(-1, 1), RATE)
    group = "kokoro" if job.engine == "kokoro" else "plain-synthetic"
    return Recording(path, f"{job.engine}-{job.voice}", group, lexicon.words_of(job.text))


def synthesise(jobs: list[Job], work: Path) -> list[Recording]:
    folder, voices = work / "synthetic", kokoro.fetch_voices(work)
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(_render, folder=folder, voices=voices), jobs, chunksize=4))


def training_jobs() -> list[Job]:
    rng = random.Random(0)

    def job(engine: str, voice: str) -> Job:
        toddler = engine in ("kokoro", "piper") and rng.random() < 0.13
        return Job(engine, voice, script.passage(rng, toddler), toddler)

    def blend() -> str:
        return "+".join([rng.choice(ENGLISH), *rng.sample(ENGLISH + ACCENTED, rng.randint(0, 1))])

    plain = {
        "piper": (["ljspeech", "john"], 1100),
        "flite": (["slt", "rms", "awb", "kal16"], 500),
        "espeak": (["en-us", "en-us+f3", "en", "en+f4", "en-gb-scotland+f2"], 300),
    }
    jobs = [
        job(engine, rng.choice(voices))
        for engine, (voices, count) in plain.items()
        for _ in range(count)
    ]
    return list(dict.fromkeys(jobs + [job("kokoro", blend()) for _ in range(1100)]))
