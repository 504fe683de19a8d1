"""The real game gives its board's link to the family, and to nobody else on the computer."""

import os
import pty
import re
import resource
import shutil
import stat
import subprocess
import webbrowser

import pytest
import requests

from offline_voice.home import pairing
from offline_voice.screens.board import browser, link_file
from simulation.command import COMMAND, free_port, run, wait_until
from tests.support.released import SAVED

QR_BLOCK = "\u2588"  # A terminal's QR code is drawn with this character.
SCRIPT = ("--text", "--json", "--board", "--players", "Marigold")


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def address(port):
    return f"http://127.0.0.1:{port}/"


@pytest.fixture
def start_board(start, port):
    """Starts a typed game with the board, as a script does, and waits for its greeting."""

    def start_board(*options):
        game = start("play", *SCRIPT, "--port", port, *options)
        game.reply()
        return game

    return start_board


@pytest.fixture(autouse=True)
def opened_links(tmp_path, monkeypatch):
    """Stands in for the browser, and gives a function that lists the links it was started with."""
    log = tmp_path / "opened"
    log.touch()
    stand_in = tmp_path / "browser"
    stand_in.write_text(f'#!/bin/sh\necho "$1" >> "{log}"\n')
    stand_in.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(stand_in))
    return lambda: log.read_text().split()


def secret_in(link):
    return link.split("/")[3]


def last_printed_link(game):
    return re.findall(r"http://\S+", game.stderr)[-1]


def children_at(link):
    return requests.get(f"{link}state").json()["children"]


def forget(game):
    game.type("forget our game")
    game.type("yes")


def test_without_the_link_nobody_reads_a_name_drops_a_word_or_quits(start_board, address, home):
    game = start_board()
    taught_word = shutil.copy(SAVED / "word-1.json", home)
    responses = [
        requests.get(address),
        requests.get(f"{address}state"),
        requests.get(f"{address}system"),
        requests.post(f"{address}system", json={"action": "drop", "value": "word-1.json"}),
        requests.post(f"{address}system", json={"action": "quit"}),
    ]
    for response in responses:
        assert response.status_code == 403
        assert "double-click the tractor" in response.text
        assert "Marigold" not in response.text
        assert secret_in(link_file.read()) not in response.text
    assert os.path.exists(taught_word)
    assert game.type("roll")["means"] == "roll"


@pytest.mark.parametrize("options", [(), ("--lan",)])
def test_the_link_file_is_private_and_serves_a_script(start_board, home, options):
    start_board(*options)
    for name in ("board-link", "pairing"):
        assert stat.S_IMODE((home / name).stat().st_mode) == 0o600
    link = link_file.path().read_text().strip()
    assert children_at(link) == ["Marigold"]


def test_no_cookie_is_set_for_other_ports_to_be_sent(start_board):
    start_board()
    with requests.Session() as session:
        session.get(link_file.read())
        assert session.get(f"{link_file.read()}state").ok
        assert not session.cookies


def test_a_script_can_read_the_link_from_standard_error(start_board):
    game = start_board()
    assert last_printed_link(game) == link_file.read()


def test_a_terminal_is_shown_the_link_and_its_code_even_while_the_game_waits(port, home):
    our_end, terminal = pty.openpty()
    command = [*COMMAND, "play", "--text", "--wait", "--lan", "--port", str(port)]
    silent = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    printed = b""
    with subprocess.Popen(command, stderr=terminal, **silent):
        os.close(terminal)
        while b"resting" not in printed:
            printed += os.read(our_end, 4096)
    os.close(our_end)
    assert pairing.path().read_text().strip() in printed.decode()
    assert QR_BLOCK in printed.decode()


@pytest.mark.parametrize(
    "options",
    [
        ("--wait", "--lan"),
        ("--wait", "--board"),
        ("--wait", "--lan", "--json"),
        ("--wait", "--board", "--text"),
        ("--open",),
        ("--lan",),
    ],
)
def test_a_journal_gets_no_secret_but_is_told_where_the_link_is(start, port, home, options):
    game = start("play", "--port", port, *options)
    wait_until(lambda: str(link_file.path()) in game.stderr)
    link = link_file.read()
    assert requests.get(f"{link}state").ok
    game.kill()
    journal = game.stderr + "".join(game.unread_lines())
    assert secret_in(link) not in journal
    assert QR_BLOCK not in journal
    assert ("For a tablet" in journal) == ("--lan" in options)


def test_a_service_keeps_the_new_secret_out_of_its_journal_too(start_board):
    game = start_board("--wait", "--lan")
    old_link = link_file.read()
    forget(game)
    assert link_file.read() != old_link
    assert secret_in(link_file.read()) not in game.stderr


def test_each_double_click_starts_the_browser_with_a_ticket_and_no_secret(
    start, port, opened_links
):
    start("play", "--open", "--text", "--port", port)
    wait_until(opened_links)
    assert run("play", "--open").returncode == 0
    link = link_file.read()
    assert len(opened_links()) == 2
    for ticket_link in opened_links():
        assert secret_in(link) not in ticket_link
        assert requests.get(ticket_link).url == link
        assert requests.get(ticket_link).status_code == 403


def test_a_tablet_that_an_earlier_release_paired_stays_paired(start_board, address, home):
    secret = "0123456789abcdef" * 2
    home.mkdir()
    (home / "pairing").write_text(f"{secret}\n")
    start_board("--lan")
    bookmark = f"{address}{secret}/"
    assert requests.get(bookmark).ok
    assert children_at(bookmark) == ["Marigold"]


def test_forgetting_replaces_the_link_for_good(start_board):
    game = start_board()
    old_link = link_file.read()
    forget(game)
    new_link = link_file.read()
    assert requests.get(f"{old_link}state").status_code == 403
    assert children_at(new_link) == []
    assert last_printed_link(game) == new_link
    game.kill()
    start_board()
    assert link_file.read() == new_link


def test_forgetting_on_a_full_disk_still_unpairs_and_leaves_no_false_link(start_board, address):
    game = start_board()
    old_link = link_file.read()
    ticket = requests.post(f"{old_link}ticket").json()["ticket"]
    game.type("forget our game")
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    game.type("yes")
    assert requests.get(f"{old_link}state").status_code == 403
    assert link_file.read() is None
    assert children_at(f"{address}{ticket}/") == []


@pytest.fixture
def unwritable_home(tmp_path, monkeypatch):
    """Puts the data folder beneath a file, where not even root can make it."""
    (tmp_path / "file").touch()
    monkeypatch.setenv("TRACTOR_HOME", str(tmp_path / "file" / "home"))


@pytest.mark.usefixtures("unwritable_home")
def test_with_an_unwritable_folder_the_printed_link_works_for_that_run(start_board):
    game = start_board()
    assert children_at(last_printed_link(game)) == ["Marigold"]


@pytest.mark.usefixtures("unwritable_home")
def test_with_an_unwritable_folder_the_icon_still_opens_the_board(start_board, opened_links):
    game = start_board("--open")
    wait_until(opened_links)
    link = requests.get(opened_links()[0]).url
    assert children_at(link) == ["Marigold"]
    assert "Cannot write its link" in game.stderr
    assert secret_in(link) not in game.stderr


def test_the_link_file_goes_with_the_game_and_stays_through_a_second_copy(start_board):
    game = start_board()
    assert "already running" in run("play", "--text").stderr
    assert link_file.read() is not None
    game.process.terminate()
    game.process.wait()
    assert link_file.read() is None


def test_the_link_of_a_game_that_was_killed_goes_at_the_next_start(start_board, start):
    start_board().kill()
    start("play", "--text", "--json").reply()
    assert link_file.read() is None


@pytest.mark.parametrize("make_link", [os.symlink, os.link])
def test_a_familys_file_is_unharmed_even_if_ours_are_links_to_it(start_board, home, make_link):
    home.mkdir()
    theirs = home / "pairing.txt"
    theirs.write_text("mine")
    for name in ("board-link", "pairing"):
        make_link(theirs, home / name)
    game = start_board()
    forget(game)
    game.process.terminate()
    game.process.wait()
    assert theirs.read_text() == "mine"


def test_the_page_about_a_fault_does_not_quote_its_message(monkeypatch):
    pages = []
    monkeypatch.setattr(webbrowser, "open", lambda link: pages.append(requests.get(link).text))
    browser.show_problem(KeyError("Marigold"))
    wait_until(lambda: pages)
    assert "KeyError" in pages[0]
    assert "Marigold" not in pages[0]
