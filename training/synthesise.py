"""This module makes synthetic speech in many voices with four engines, and caches it on disk."""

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

from offline_voice.sound.audio import Audio
from training import kokoro, lexicon, script
from training.corpus import Recording, SpeechGroup
from training.hugging_face import PIPER, load_json, load_onnx
from training.signals import RATE

# These are Kokoro's voices. None of them, nor any part of a blend, is a voice of the test set.
ENGLISH_VOICES = [
    "af_alloy", "af_bella", "af_jessica", "af_kore", "af_nova", "af_river", "af_sky",
    "am_adam", "am_echo", "am_eric", "am_onyx", "am_santa", "bf_emma", "bm_daniel", "bm_lewis",
]  # fmt: skip
ACCENTED_VOICES = [
    "ef_dora", "ff_siwis", "hf_alpha", "hf_beta", "if_sara", "im_nicola", "jf_alpha",
    "jf_nezumi", "jf_tebukuro", "pf_dora", "pm_alex", "zf_xiaoni", "zf_xiaoyi", "zm_yunxia",
]  # fmt: skip
HELD_OUT_VOICES = ["af_aoede", "am_liam", "bf_alice"]  # These voices are kept out of training.

OTHER_ENGINES_VOICES = {
    "piper": ["ljspeech", "john"],
    "flite": ["slt", "rms", "awb", "kal16"],
    "espeak": ["en-us", "en-us+f3", "en", "en+f4", "en-gb-scotland+f2"],
}
PIPER_FILES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",  # This one is for the benchmarks alone.
}
PASSAGES = {"piper": 1000, "flite": 400, "espeak": 250, "kokoro": 1000}
# The examples are many, and Kokoro is by far the slowest engine.
EXAMPLE_SHARES = {"piper": 0.5, "flite": 0.38, "kokoro": 0.12}
PHONEME_ENGINES = ("kokoro", "piper")  # Only these can be told to mispronounce like a toddler.
TODDLER_SHARE = 0.13
ESPEAK_WORDS_PER_MINUTE = 150

ARPABET_TO_IPA = {
    "AA": "ɑː", "AE": "æ", "AH": "ʌ", "AO": "ɔː", "AW": "aʊ", "AY": "aɪ",  # noqa: RUF001
    "EH": "ɛ", "ER": "ɚ", "EY": "eɪ", "IH": "ɪ", "IY": "iː",  # noqa: RUF001
    "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "uː",  # noqa: RUF001
    "B": "b", "CH": "tʃ", "D": "d", "DH": "ð", "F": "f", "G": "ɡ", "HH": "h",  # noqa: RUF001
    "JH": "dʒ", "K": "k", "L": "l", "M": "m", "N": "n", "NG": "ŋ", "P": "p", "R": "ɹ", "S": "s",
    "SH": "ʃ", "T": "t", "TH": "θ", "V": "v", "W": "w", "Y": "j", "Z": "z", "ZH": "ʒ",
}  # fmt: skip
STRESS_MARK = "\N{MODIFIER LETTER VERTICAL LINE}"
SCHWA = "ə"


@dataclass(frozen=True)
class Job:
    """A job is one text for one synthetic voice to say."""

    engine: str  # It is "kokoro", "piper", "flite" or "espeak".
    voice: str  # For Kokoro, "a+b" is an even blend of two voices.
    text: str
    toddler: bool = False  # The words are mispronounced as a toddler would.

    @property
    def name(self) -> str:
        """Its name in the cache, which also seeds its random choices.

        It is a hash of the `repr`, so renaming this class or a field changes the training speech.
        """
        digest = hashlib.sha256(repr(self).encode()).hexdigest()
        return f"{self.engine}-{digest[:12]}"


def training_jobs() -> list[Job]:
    """Returns the jobs for all the synthetic training speech. They are the same in every run."""
    rng = random.Random(0)
    jobs = []
    for engine, count in PASSAGES.items():
        for _ in range(count):
            voice = _random_voice(rng, engine)
            toddler = engine in PHONEME_ENGINES and rng.random() < TODDLER_SHARE
            jobs.append(Job(engine, voice, script.passage(rng, toddler), toddler))
    for passage in script.example_passages(rng):
        [engine] = rng.choices(list(EXAMPLE_SHARES), list(EXAMPLE_SHARES.values()))
        jobs.append(Job(engine, _random_voice(rng, engine), passage))
    without_repeats = dict.fromkeys(jobs)
    return list(without_repeats)


def synthesise(jobs: list[Job], work: Path) -> list[Recording]:
    """Returns a recording for each job, in order. It synthesises those that `work` lacks."""
    voices_folder = kokoro.fetch_voices(work)
    folder = work / "synthetic"
    folder.mkdir(parents=True, exist_ok=True)
    record = partial(_cached_recording, folder=folder, voices_folder=voices_folder)
    with ProcessPoolExecutor() as workers:
        return list(workers.map(record, jobs, chunksize=4))


def _random_voice(rng: random.Random, engine: str) -> str:
    """Picks one of an engine's voices. Half of Kokoro's are blended with a second one."""
    if engine != "kokoro":
        return rng.choice(OTHER_ENGINES_VOICES[engine])
    first = rng.choice(ENGLISH_VOICES)
    others = rng.sample(ENGLISH_VOICES + ACCENTED_VOICES, k=rng.randint(0, 1))
    return "+".join([first, *others])


def _cached_recording(job: Job, folder: Path, voices_folder: Path) -> Recording:
    path = folder / f"{job.name}.flac"
    if not path.exists():
        audio, rate = _speak(job, voices_folder)
        soundfile.write(path, soxr.resample(audio, rate, RATE).clip(-1, 1), RATE)
    group = SpeechGroup.KOKORO if job.engine == "kokoro" else SpeechGroup.PLAIN_SYNTHETIC
    return Recording(path, f"{job.engine}-{job.voice}", group, lexicon.words_of(job.text))


def _speak(job: Job, voices_folder: Path) -> tuple[Audio, int]:
    """Returns the job's audio and its sample rate."""
    match job.engine:
        case "kokoro":
            return kokoro.speak(_phonemes(job), job.voice, voices_folder), kokoro.RATE
        case "piper":
            return _speak_with_piper(job)
        case "flite":
            return _audio_from(["flite", "-voice", job.voice, "-t", job.text, "-o", "/dev/stdout"])
        case "espeak":
            speed = str(ESPEAK_WORDS_PER_MINUTE)
            return _audio_from(["espeak-ng", "-v", job.voice, "-s", speed, "--stdout", job.text])
    raise ValueError(f"There is no engine called {job.engine}.")


def _speak_with_piper(job: Job) -> tuple[Audio, int]:
    path = PIPER_FILES[job.voice]
    config = PiperConfig.from_dict(load_json(PIPER, f"{path}.json"))
    voice = PiperVoice(load_onnx(PIPER, path), config)
    stretch = random.Random(job.name).uniform(0.95, 1.4)
    tokens = voice.phonemes_to_ids(list(_phonemes(job)))
    audio = voice.phoneme_ids_to_audio(tokens, SynthesisConfig(length_scale=stretch))
    return np.asarray(audio), config.sample_rate


def _audio_from(command: list[str]) -> tuple[Audio, int]:
    """Runs a program that prints a WAV file, and returns its audio and sample rate."""
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    return soundfile.read(io.BytesIO(wav), dtype="float32")


def _phonemes(job: Job) -> str:
    """Returns the job's text in IPA, with its punctuation."""
    if not job.toddler:
        return kokoro.phonemes(job.text, job.voice)
    rng = random.Random(job.name)
    return re.sub(r"[A-Za-z']+", lambda match: _toddler_ipa(match[0].lower(), rng), job.text)


def _toddler_ipa(word: str, rng: random.Random) -> str:
    """Returns an unusual pronunciation of a word, if it has one, stressed on its first vowel."""
    usual, *unusual = lexicon.pronunciations(word)
    pronunciation = rng.choice(unusual or [usual])
    first_vowel = re.search(lexicon.VOWEL, pronunciation)
    split_at = first_vowel.start() if first_vowel else len(pronunciation)
    onset = _to_ipa(pronunciation[:split_at])
    rest = _to_ipa(pronunciation[split_at:])
    if word in ("the", "a"):
        return onset + SCHWA
    # ARPAbet's AH is a schwa wherever it is unstressed.
    unstressed = rest[1:].replace(ARPABET_TO_IPA["AH"], SCHWA)
    return onset + STRESS_MARK + rest[0] + unstressed


def _to_ipa(pronunciation: str) -> str:
    return "".join(ARPABET_TO_IPA[phone] for phone in pronunciation.split())
