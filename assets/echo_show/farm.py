"""This module lays out the farm on an Echo Show. It reads each thing's place from scene.svg.

All sizes are in that SVG's units.
"""

from typing import Any
from xml.etree.ElementTree import Element

from svgelements import Matrix

from assets import vectors
from assets.echo_show import apl
from assets.echo_show.apl import expression
from assets.vectors import Json, SvgBox, box_of
from game_core import MAX_PLAYERS, TARGET, Figure

SCENE_SVG = vectors.parse("scene.svg")
WIDTH = 1200
HEIGHT = 550
PATH_PIECE_WIDTH = 162
LANDSCAPE = SvgBox(-700, -500, 2600, 1600)  # The sky and the grass fill any screen.
DIE_SIDE = 116
DIE_WITH_OUTLINE = SvgBox(-2, -2, 120, 120)
# The tractor drives along the lane as it does in scene.css.
LANE_START_X = -740
LANE_END_X = 690
LANE_Y = 299
LANE_SCALE = 0.62

WALK_SECONDS = 1.2
TUMBLE_SECONDS = 0.7
LAP_SECONDS = 6
LAP_REPEATS = 20
MOST_OFFERS = 4  # No question has more.


def graphics() -> Json:
    """Returns the two graphics that come from scene.svg: the landscape and the blank die."""
    still = [element for element in SCENE_SVG if _never_changes(element)]
    die_outline = _element("rolled").iter("path")
    return {
        "farm": vectors.graphic(still, LANDSCAPE),
        "rolled": vectors.graphic(die_outline, DIE_WITH_OUTLINE),
    }


def landscape() -> Json:
    """Returns the picture of all that stands still, which reaches past the screen's edges."""
    place = _at(LANDSCAPE)
    place["left"] = expression(f"left + unit * {LANDSCAPE.x}")
    place["top"] = expression(f"top + unit * {LANDSCAPE.y}")
    return apl.picture("farm", **place)


def moving_parts() -> Json:
    """Returns the layer of all that a reply may change, from the back to the front."""
    walkers = [_walker(index, figure) for index, figure in enumerate(Figure)]
    layer = _layer(
        _layer(*_party(), when="${scene.backdrop == 'party'}"),
        _tractor_and_trailer(when="${scene.backdrop == 'driving'}", onMount=[_laps()]),
        _tractor_and_trailer(when="${scene.backdrop != 'driving'}"),
        *walkers,
        _rolled_die(),
    )
    return layer | {"left": "${left}", "top": "${top}"}


def _walker(index: int, figure: Figure) -> Json:
    """Returns a figure on the path, which slides from where it stood to where it is now."""
    body, star = _element(f"walking-{figure}").iter("use")
    x, y = _translation(_find(f"*[@id='walking-{figure}']/.."))
    start = box_of(body)._replace(x=x, y=y)
    position = f"scene.game.positions.{figure}"
    now = _along_the_path(position)
    before = _along_the_path(f"scene.stood[{index}]")
    has_ridden = expression(f"scene.game.rides.{figure} > 0")
    return apl.tappable(
        apl.container(_picture_at(body), _picture_at(star, when=has_ridden), **apl.FULL_SIZE),
        offer=figure,
        condition=_any_is_offered(figure),
        **_at(start),
        when=expression(f"({position} ?? 0) < {TARGET} && scene.backdrop != 'party'"),
        transform=now,
        onMount=[apl.animation(before, now, WALK_SECONDS, sequencer=figure, easing="ease-in-out")],
    )


def _along_the_path(position: str) -> list[Json]:
    """Returns the transform to a piece of the path. `position` is APL code, and may give null."""
    return [{"translateX": expression(f"unit * {PATH_PIECE_WIDTH} * ({position} ?? 0)")}]


def _rolled_die() -> Json:
    """Returns the die on the grass, which tumbles when it is rolled. A tap on it answers a clue."""
    group = _element("rolled")
    face, cross = group.iter("use")
    x, y = _translation(group)
    die = apl.container(
        apl.picture("rolled", **_at(DIE_WITH_OUTLINE)),
        _picture_at(face, "${scene.face}"),
        _picture_at(cross, when="${scene.missed}"),
        **apl.FULL_SIZE,
    )
    tumble = apl.animation(
        [{"rotate": -360}], [{"rotate": 0}], TUMBLE_SECONDS, sequencer="die", when="${scene.rolled}"
    )
    is_at_a_clue = f"scene.game.die && ({_any_is_offered(Figure.PIG)})"
    return apl.tappable(
        die,
        offer="${scene.face}",
        condition=is_at_a_clue,
        when="${scene.face}",
        onMount=[tumble],
        **_at(SvgBox(x, y, DIE_SIDE, DIE_SIDE)),
    )


def _tractor_and_trailer(**properties: Any) -> Json:
    """Returns the tractor with its driver, and the trailer with its passenger."""
    passenger, trailer, tractor, driver = _element("rig").iter("use")
    tap_area = apl.tappable(
        {"type": "Frame"},
        offer="${scene.offers[0]}",
        condition=_any_is_offered("drive", "again", "done"),
        **_at(box_of(_find("*[@id='rig']//rect"))),
    )
    return _layer(
        _picture_at(passenger, "${scene.passenger}", when="${scene.passenger}"),
        _picture_at(trailer),
        _picture_at(tractor),
        _picture_at(driver, "child-${scene.current}", when="${scene.current != null}"),
        tap_area,
        **properties,
    )


def _laps() -> Json:
    """Returns the animation in which the tractor drives along the lane, again and again."""
    # APL scales about the middle, where SVG does so about the corner. This is the difference.
    shift_x = WIDTH / 2 * (1 - LANE_SCALE)
    shift_y = HEIGHT / 2 * (1 - LANE_SCALE)

    def on_the_lane(x: float) -> list[Json]:
        return [
            {"translateX": _on_screen(x - shift_x)},
            {"translateY": _on_screen(LANE_Y - shift_y)},
            {"scale": LANE_SCALE},
        ]

    start = on_the_lane(LANE_START_X)
    end = on_the_lane(LANE_END_X)
    return apl.animation(start, end, LAP_SECONDS, sequencer="lap", repeatCount=LAP_REPEATS)


def _party() -> list[Json]:
    """Returns the stars, the parade of figures, and the children with a crown for each winner."""
    party = _element("party")
    pictures = [_picture_at(star) for star in party.findall("g[@class='star']/use")]
    for index, figure in enumerate(party.findall(".//*[@class='parade']")):
        pictures.append(_picture_at(figure, expression(f"scene.parade[{index}]")))
    for seat, (face, crown) in enumerate(party.findall("g[@class='guest dancer']")):
        is_playing = expression(f"scene.children[{seat}]")
        is_crowned = expression(_list_holds("scene.crowned", str(seat), MAX_PLAYERS))
        pictures.append(_picture_at(face, when=is_playing))
        pictures.append(_picture_at(crown, when=is_crowned))
    return pictures


def _list_holds(apl_list: str, value: str, longest: int) -> str:
    """Returns APL code that tests each item of a list in turn, since APL 1.4 can't search one."""
    return " || ".join(f"{apl_list}[{index}] == {value}" for index in range(longest))


def _any_is_offered(*offers: str) -> str:
    return " || ".join(_list_holds("scene.offers", f"'{offer}'", MOST_OFFERS) for offer in offers)


def _on_screen(svg_units: float) -> str:
    return expression(f"unit * {svg_units:g}")


def _at(box: SvgBox) -> Json:
    """Returns the properties that place a component within its parent."""
    return {
        "position": "absolute",
        "left": _on_screen(box.x),
        "top": _on_screen(box.y),
        "width": _on_screen(box.width),
        "height": _on_screen(box.height),
    }


def _picture_at(use: Element, source: str = "", **properties: Any) -> Json:
    """Returns a picture in the place of an SVG <use>. It shows the same symbol, or `source`."""
    return apl.picture(source or vectors.referenced_id(use), **_at(box_of(use)), **properties)


def _layer(*items: Json, **properties: Any) -> Json:
    """Returns a container that is as large as the farm."""
    return apl.container(*items, **_at(SvgBox(0, 0, WIDTH, HEIGHT)), **properties)


def _find(xpath: str) -> Element:
    found = SCENE_SVG.find(f".//{xpath}")
    assert found is not None, xpath
    return found


def _element(element_id: str) -> Element:
    return _find(f"*[@id='{element_id}']")


def _translation(group: Element) -> tuple[float, float]:
    matrix = Matrix(group.get("transform", ""))
    return matrix.e, matrix.f


def _never_changes(element: Element) -> bool:
    """Tells scenery from the rest. The board's scripts find what they change by ID or by class."""
    return not element.get("id") and element.find(".//*[@class]") is None
