"""`tractor bundle` writes only into its own folders, including those of earlier releases."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from offline_voice.home.bundles import INVENTORY_FILE
from simulation.command import run
from tests.support.disk import contents_of, full_disk, write_files

REPOSITORY = Path(__file__).parents[3]
STACK = "infrastructure/cfn-deployer/skill-stack.json"
HOSTS_FILES = {
    "ask-resources.json": b"edited",
    "skill-package/skill.json": b"edited",
    STACK: b"edited",
    ".ask/ask-states.json": b"deployed",
    "lambda/extra.py": b"mine",
    "lambda/skill/extra.py": b"mine",
}


@pytest.fixture(scope="module")
def new_bundle(tmp_path_factory):
    """Returns what a first run writes."""
    folder = tmp_path_factory.mktemp("fresh")
    assert run("bundle", folder).returncode == 0
    return contents_of(folder)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "bundle"


@pytest.mark.parametrize(
    "theirs",
    [
        {"notes.txt": b"mine"},
        {"ask-resources.json": b"{}", "lambda/skill/handler.py": b"another skill"},
        {"ask-resources.json": b'"skill.aws_lambda.handler"', "lambda/skill/aws_lambda.py": b"?"},
    ],
    ids=["notes", "another skill", "another skill with our layout"],
)
def test_somebody_elses_folder_is_refused_and_untouched(folder, theirs):
    write_files(folder, theirs)
    result = run("bundle", folder)
    assert result.returncode == 1
    assert "holds other files" in result.stderr
    assert contents_of(folder) == theirs


def test_bundling_again_updates_the_code_and_keeps_the_hosts_files(folder, new_bundle):
    write_files(folder, new_bundle | HOSTS_FILES | {"lambda/skill/reply.py": b"older"})
    assert run("bundle", folder).returncode == 0
    assert contents_of(folder) == new_bundle | HOSTS_FILES


@pytest.mark.parametrize("max_file_bytes", [0, 2_000, 50_000])
def test_a_full_disk_is_named_and_the_next_run_finishes(folder, new_bundle, max_file_bytes):
    result = run("bundle", folder, preexec_fn=full_disk(max_file_bytes))
    assert result.returncode == 1
    assert "File too large" in result.stderr
    assert run("bundle", folder).returncode == 0
    assert contents_of(folder) == new_bundle


def test_a_bundle_that_an_earlier_release_left_unfinished_is_repaired(folder, new_bundle):
    unfinished = {
        "ask-resources.json": new_bundle["ask-resources.json"],
        STACK: new_bundle[STACK][:1000],
        "skill-package/skill.json": b"",
    }
    write_files(folder, unfinished)
    assert run("bundle", folder).returncode == 0
    assert contents_of(folder) == new_bundle


@pytest.mark.online
@pytest.mark.parametrize("commit", ["e77aa86", "fecc6ef", "1a190cc"])
def test_an_earlier_releases_bundle_upgrades(tmp_path, folder, new_bundle, commit):
    packages = ["game_core", "interaction_model", "skill", "offline_voice/*.py"]
    archive = subprocess.check_output(["git", "archive", commit, *packages], cwd=REPOSITORY)
    subprocess.run(["tar", "-x"], input=archive, cwd=tmp_path, check=True)
    bundle = (
        "import argparse, pathlib, sys; from offline_voice.commands import bundle;"
        "bundle.run(argparse.Namespace(folder=pathlib.Path(sys.argv[1])))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", bundle, folder], cwd=tmp_path, env=environment, check=True
    )
    assert not (folder / INVENTORY_FILE).exists()
    assert (folder / "lambda/skill/words.py").exists()

    write_files(folder, HOSTS_FILES)
    icons = {name: content for name, content in contents_of(folder).items() if ".png" in name}
    assert run("bundle", folder).returncode == 0
    assert contents_of(folder) == new_bundle | HOSTS_FILES | icons
