"""A bundle is upgraded or repaired, and nobody else's folder or file is touched."""

import errno
import itertools
import json
import os
import shutil
import zlib
from pathlib import Path

import pytest

from offline_voice.home import bundles
from skill import UserError
from tests.support.disk import contents_of, write_files

TEMPLATES = {"ask-resources.json": b"resources", "skill-package/skill.json": b"manifest"}
OLD_CODE = {"lambda/skill/kept.py": b"old", "lambda/skill/dropped.py": b"dropped"}
NEW_CODE = {"lambda/skill/kept.py": b"new", "lambda/skill/added/module.py": b"added"}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "bundle"


@pytest.fixture
def new_bundle(tmp_path):
    """Returns what a first run of the new release writes."""
    bundles.write(tmp_path / "fresh", NEW_CODE, TEMPLATES)
    return contents_of(tmp_path / "fresh")


def test_an_upgrade_deletes_our_dropped_module_and_keeps_the_hosts_files(folder, new_bundle):
    hosts_files = {
        "ask-resources.json": b"edited",
        ".ask/ask-states.json": b"deployed",
        "lambda/extra.py": b"mine",
        "lambda/skill/extra.py": b"mine",
    }
    bundles.write(folder, OLD_CODE, TEMPLATES)
    write_files(folder, hosts_files)
    bundles.write(folder, NEW_CODE, TEMPLATES)
    assert contents_of(folder) == new_bundle | hosts_files


def test_a_dropped_module_that_the_host_has_edited_stays(folder):
    bundles.write(folder, OLD_CODE, TEMPLATES)
    (folder / "lambda/skill/dropped.py").write_text("edited")
    bundles.write(folder, NEW_CODE, TEMPLATES)
    assert (folder / "lambda/skill/dropped.py").read_text() == "edited"


def test_an_upgrade_that_needs_the_name_of_a_hosts_file_changes_nothing(folder):
    bundles.write(folder, OLD_CODE, TEMPLATES)
    write_files(folder, {"lambda/skill/added/module.py": b"mine"})
    before = contents_of(folder)
    with pytest.raises(UserError, match=r"module\.py already exists"):
        bundles.write(folder, NEW_CODE, TEMPLATES)
    assert contents_of(folder) == before


def test_an_upgrade_follows_no_link_out_of_the_bundle(folder, tmp_path):
    bundles.write(folder, OLD_CODE, TEMPLATES)
    elsewhere = (folder / "lambda/skill").rename(tmp_path / "elsewhere")
    (folder / "lambda/skill").symlink_to(elsewhere)
    before = contents_of(elsewhere)
    with pytest.raises(UserError, match="already exists"):
        bundles.write(folder, NEW_CODE, TEMPLATES)
    assert contents_of(elsewhere) == before


def test_a_damaged_inventory_is_named_and_nothing_changes(folder):
    bundles.write(folder, OLD_CODE, TEMPLATES)
    (folder / bundles.INVENTORY_FILE).write_text("[damage")
    before = contents_of(folder)
    with pytest.raises(UserError, match="is damaged"):
        bundles.write(folder, NEW_CODE, TEMPLATES)
    assert contents_of(folder) == before


def test_an_early_bundle_loses_only_the_modules_that_a_release_wrote(folder, tmp_path, monkeypatch):
    entry = {"lambda/skill/aws_lambda.py": b'os.environ["TRACTOR_TABLE"]'}
    checksums = [f"{zlib.crc32(b'released'):08x}"]
    early_inventory = dict.fromkeys([*entry, "lambda/ours.py", "lambda/reused.py"], checksums)
    (tmp_path / "early.json").write_text(json.dumps(early_inventory))
    monkeypatch.setattr(bundles, "EARLY_INVENTORY", tmp_path / "early.json")
    write_files(folder, entry | {"lambda/ours.py": b"released", "lambda/reused.py": b"mine"})
    bundles.write(folder, entry, TEMPLATES)
    assert not (folder / "lambda/ours.py").exists()
    assert (folder / "lambda/reused.py").read_text() == "mine"


def write_until_the_disk_fills(folder, steps_that_fit, monkeypatch):
    """Returns whether the run was cut short. A step makes a file or a folder, or flushes one."""
    steps = itertools.count()

    def counted(function):
        def step(*arguments, **options):
            if next(steps) >= steps_that_fit:
                raise OSError(errno.ENOSPC, "No space left on device")
            return function(*arguments, **options)

        return step

    with monkeypatch.context() as patch:
        patch.setattr(os, "mkdir", counted(os.mkdir))
        patch.setattr(os, "fsync", counted(os.fsync))
        patch.setattr(Path, "touch", counted(Path.touch))
        try:
            bundles.write(folder, NEW_CODE, TEMPLATES)
        except OSError:
            return True
    return False


@pytest.mark.parametrize("run", ["first run", "upgrade"])
def test_a_run_cut_short_at_any_step_is_finished_by_the_next(folder, new_bundle, monkeypatch, run):
    for steps_that_fit in itertools.count():
        if run == "upgrade":
            bundles.write(folder, OLD_CODE, TEMPLATES)
        if not write_until_the_disk_fills(folder, steps_that_fit, monkeypatch):
            break
        bundles.write(folder, NEW_CODE, TEMPLATES)
        assert contents_of(folder) == new_bundle, steps_that_fit
        shutil.rmtree(folder)
    assert steps_that_fit > 10


def test_the_draft_of_a_killed_run_is_not_deployed(folder, new_bundle):
    bundles.write(folder, OLD_CODE, TEMPLATES)
    write_files(folder, {"lambda/skill/.tractor-ride-draft-abcd1234/kept.py": b"ne"})
    bundles.write(folder, NEW_CODE, TEMPLATES)
    assert contents_of(folder) == new_bundle
