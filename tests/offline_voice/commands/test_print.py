"""`tractor print` writes a paper set that can be cut and folded, and overwrites nothing else."""

import numpy as np
import pytest

from offline_voice.screens import STATIC
from simulation.command import play, run
from tests.support.disk import contents_of, full_disk

A4_SET = (STATIC / "paper-a4.pdf").read_bytes()
LETTER_SET = (STATIC / "paper-letter.pdf").read_bytes()
MARGIN_MM = 10
MIN_PIECE_MM = 50  # A smaller piece could be swallowed.


def test_it_writes_a_pdf_and_nothing_else(tmp_path):
    assert run("print", tmp_path / "set.PDF", "--paper", "Letter").returncode == 0
    assert (tmp_path / "set.PDF").read_bytes().startswith(b"%PDF")
    (tmp_path / "notes.txt").write_text("mine")
    assert "ends in .pdf" in run("print", tmp_path / "notes.txt").stderr
    assert "Name another place" in run("print", tmp_path / "missing" / "set.pdf").stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "theirs", [b"%PDF-1.4 a letter", A4_SET + b"notes", b""], ids=["other", "annotated", "empty"]
)
def test_a_familys_pdf_is_not_overwritten(tmp_path, theirs):
    (tmp_path / "mine.pdf").write_bytes(theirs)
    result = run("print", tmp_path / "mine.pdf")
    assert result.returncode == 1
    assert "Name another file" in result.stderr
    assert contents_of(tmp_path) == {"mine.pdf": theirs}


def test_our_own_set_is_replaced_whole_or_not_at_all(tmp_path):
    assert run("print", cwd=tmp_path).returncode == 0
    assert run("print", cwd=tmp_path).returncode == 0
    cut_short = run("print", "--paper", "letter", cwd=tmp_path, preexec_fn=full_disk(1000))
    assert "File too large" in cut_short.stderr
    assert contents_of(tmp_path) == {"tractor-ride.pdf": A4_SET}
    assert run("print", "--paper", "letter", cwd=tmp_path).returncode == 0
    assert contents_of(tmp_path) == {"tractor-ride.pdf": LETTER_SET}


def test_a_family_with_no_pieces_is_told_what_will_do():
    _, answer = play(typed=["We don't have the pieces."])
    assert "Any three toys" in answer["say"]
    assert answer["asking"] == "players"


@pytest.mark.online
@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_every_page_is_drawn_from_todays_art_and_fits_its_paper(tmp_path, paper):
    import pypdfium2

    from assets.paper import PAPERS, fingerprint

    run("print", tmp_path / "set.pdf", "--paper", paper)
    pages = pypdfium2.PdfDocument(tmp_path / "set.pdf")
    assert fingerprint() in pages.get_metadata_value("Title"), "run: python -m assets.paper"
    mm_per_point = 25.4 / 72  # At this scale, one pixel is a millimetre.
    images = [page.render(scale=mm_per_point, grayscale=True).to_numpy() for page in pages]
    pages.close()
    assert len(images) == 6
    for image in images:
        height, width = image.shape[:2]
        assert np.allclose((width, height), PAPERS[paper], atol=1.5)
        is_ink = image < 128
        inside_the_margins = is_ink[MARGIN_MM:-MARGIN_MM, MARGIN_MM:-MARGIN_MM]
        assert is_ink.any()
        assert inside_the_margins.sum() == is_ink.sum()


def fold(places, directions):
    """Folds the net of a cube, given each face's column and row.

    Returns three unit vectors for each place: to the face's right, down it, and out of it.
    """
    first = (1, 1)
    axes = {first: np.eye(3, dtype=int)}
    to_visit = [first]
    while to_visit:
        column, row = to_visit.pop()
        right, down, out = axes[column, row]
        for x, y in directions:
            neighbour = (column + x, row + y)
            if neighbour in places and neighbour not in axes:
                new_right = -x * out if x else right
                new_down = -y * out if y else down
                new_out = x * right + y * down
                axes[neighbour] = np.array([new_right, new_down, new_out])
                to_visit.append(neighbour)
    return axes


@pytest.mark.online
def test_the_die_folds_into_a_cube_with_one_tab_on_each_open_edge():
    from assets import paper

    directions = (paper.UP, paper.RIGHT, paper.DOWN, paper.LEFT)
    faces = {(face.column, face.row): face for face in paper.NET}
    axes = fold(faces, directions)

    figure_facing = {}
    joined_edges = []  # Each is given by its midpoint.
    for (column, row), face in faces.items():
        right, down, out = axes[column, row]
        figure_facing[tuple(out)] = face.figure
        for x, y in directions:
            # A fold joins two faces, so it is counted only from the left or the upper one.
            is_a_fold = (x, y) in (paper.RIGHT, paper.DOWN) and (column + x, row + y) in faces
            if is_a_fold or (x, y) in face.tabs:
                joined_edges.append(tuple(out + x * right + y * down))

    assert len(figure_facing) == 6
    for out, figure in figure_facing.items():
        opposite = tuple(-np.array(out))
        assert figure_facing[opposite] == figure
    assert len(joined_edges) == 12
    assert len(set(joined_edges)) == 12


@pytest.mark.online
def test_no_piece_is_small_enough_to_swallow():
    from assets import paper

    assert min(paper.SIDE, paper.FLOOR, paper.STAND_WIDTH) >= MIN_PIECE_MM
    tent_height = np.sqrt(paper.SLOPE**2 - (paper.FLOOR / 2) ** 2)
    assert tent_height >= MIN_PIECE_MM
