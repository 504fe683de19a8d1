import json

import numpy as np
import pytest

from simulation.command import play, run


def test_it_writes_a_pdf_and_nothing_else(tmp_path):
    assert run("print", tmp_path / "set.PDF", "--paper", "Letter").returncode == 0
    assert (tmp_path / "set.PDF").read_bytes().startswith(b"%PDF")
    (tmp_path / "notes.txt").write_text("mine")
    assert "ends in .pdf" in run("print", tmp_path / "notes.txt").stderr
    assert "Name another place" in run("print", tmp_path / "missing" / "set.pdf").stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_family_with_no_pieces_is_told_what_will_do():
    _, answer = play(typed=["We don't have the pieces."])
    assert "Any three toys" in answer["say"] and answer["asking"] == "players", json.dumps(answer)


@pytest.mark.online
@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_every_page_is_drawn_from_todays_art_and_fits_its_paper(tmp_path, paper):
    import pypdfium2

    from assets.paper import PAPERS, fingerprint

    run("print", tmp_path / "set.pdf", "--paper", paper)
    pages = pypdfium2.PdfDocument(tmp_path / "set.pdf")
    assert fingerprint() in pages.get_metadata_value("Title"), "run: python -m assets.paper"
    inked = [page.render(scale=25.4 / 72, grayscale=True).to_numpy() < 128 for page in pages]
    pages.close()
    assert len(inked) == 6
    for ink in inked:  # One dot is a millimetre.
        assert np.allclose(ink.shape[1::-1], PAPERS[paper], atol=1.5)
        assert ink.any() and ink[10:-10, 10:-10].sum() == ink.sum()


@pytest.mark.online
def test_the_die_folds_into_a_cube_with_one_tab_on_each_open_edge_and_nothing_is_small():
    from assets import paper

    faces = {(face.column, face.row): face for face in paper.NET}
    axes = {(1, 1): np.eye(3, dtype=int)}  # To its right, down it, and out of it.
    for _ in faces:
        for (column, row), (right, down, out) in [*axes.items()]:
            for x, y in (paper.UP, paper.RIGHT, paper.DOWN, paper.LEFT):
                folded = [-x * out if x else right, -y * out if y else down, x * right + y * down]
                if (column + x, row + y) in faces:
                    axes.setdefault((column + x, row + y), np.array(folded))
    sides = {tuple(axes[place][2]): face.figure for place, face in faces.items()}
    assert len(sides) == 6
    assert all(sides[tuple(-np.array(out))] == figure for out, figure in sides.items())
    edges = [
        tuple(axes[place][2] + np.dot(way, axes[place][:2]))
        for place, face in faces.items()
        for way in (paper.RIGHT, paper.DOWN, paper.UP, paper.LEFT)
        if way in face.tabs or (sum(way) > 0 and tuple(np.add(place, way)) in faces)
    ]
    assert len(edges) == len(set(edges)) == 12
    assert min(paper.SIDE, paper.FLOOR, paper.STAND_WIDTH) >= 50
    assert paper.SLOPE**2 - (paper.FLOOR / 2) ** 2 >= 50**2  # The tent's height.
