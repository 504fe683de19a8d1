"""python -m assets.echo_show: builds the Echo Show's document from the board's SVG and labels.

`scene` is a reply's picture, and `unit` the size on the screen of one unit of the farm's SVG.
"""

import json
from typing import Any
from xml.etree.ElementTree import Element

from svgelements import Matrix

from assets import vectors
from assets.art import FACES
from assets.vectors import Box, box
from game_core import TARGET, Figure
from offline_voice.screens import LABELS
from skill.alexa.screen import DOCUMENT

Json = dict[str, Any]
WORDS, SCENE, INK = LABELS["board"], vectors.parse("scene.svg"), vectors.INK["stroke"]
WIDTH, HEIGHT, STEP = 1200, 550, 162
AROUND: Box = (-700, -500, 2600, 1600)  # The sky and the grass fill any screen.
LANE, LANE_SCALE = (-740, 690, 299), 0.62  # As in scene.css.
# Each offer's pictures and label. A child's label is what the game calls them.
BUTTONS = {
    **{f"count-{n}": (FACES[:n], label) for n, label in enumerate(WORDS["counts"], 1)},
    **{face: ([face], "") for face in FACES},
    **{figure: ([figure], label) for figure, label in LABELS["figures"].items()},
    **{offer: ([picture], label) for offer, (picture, label) in WORDS["buttons"].items()},
}


def _find(path: str) -> Element:
    found = SCENE.find(f".//{path}")
    assert found is not None, path
    return found


def _at(place: Box) -> Json:
    names = ("left", "top", "width", "height")
    sizes = {name: f"${{unit * {size:g}}}" for name, size in zip(names, place, strict=True)}
    return {"position": "absolute", **sizes}


def _picture(source: str, **more: Any) -> Json:
    return {
        "type": "VectorGraphic",
        "source": source,
        "scale": "best-fit",
        "align": "center",
        **more,
    }


def _use(use: Element, source: str = "", **more: Any) -> Json:
    return _picture(source or use.attrib["href"][1:], **_at(box(use)), **more)


def _group(*items: Json, **more: Any) -> Json:
    return {"type": "Container", "items": items, **more}


def _layer(*items: Json, **more: Any) -> Json:
    return _group(*items, **_at((0, 0, WIDTH, HEIGHT)), **more)


def _origin(group: Element) -> tuple[float, float]:
    matrix = Matrix(group.get("transform", ""))
    return matrix.e, matrix.f


def _offered(*offers: str) -> str:
    """APL 1.4 can't search a list, but no question has more than four offers."""
    return " || ".join(f"scene.offers[{n}] == '{offer}'" for offer in offers for n in range(4))


def _tappable(item: Json, offer: str, offered: str, **more: Any) -> Json:
    """Only the first tap is sent. It counts as it lands, since a finger may slide or stay."""
    send = [
        {"type": "SetValue", "componentId": "root", "property": "live", "value": False},
        {"type": "SendEvent", "arguments": [offer]},
    ]
    tap = {"type": "Sequential", "sequencer": "tap", "when": f"${{live && ({offered})}}"}
    return {"type": "TouchWrapper", "item": item, "onDown": [tap | {"commands": send}], **more}


def _slide(
    start: list[Json], end: list[Json], seconds: float, sequencer: str, **more: Any
) -> list[Json]:
    change = {"property": "transform", "from": start, "to": end}
    timing = {"duration": round(1000 * seconds), "sequencer": sequencer}
    return [{"type": "AnimateItem", "value": [change], **timing, **more}]


def _walker(number: int, figure: str) -> Json:
    (x, y), now = _origin(_find(f"*[@id='walking-{figure}']/..")), f"scene.game.positions.{figure}"
    body, star = _find(f"*[@id='walking-{figure}']").iter("use")
    here, before = (
        {"translateX": f"${{unit * {STEP} * ({piece} ?? 0)}}"}
        for piece in (now, f"scene.stood[{number}]")
    )
    has_ridden = f"${{scene.game.rides.{figure} > 0}}"
    return _tappable(
        _group(_use(body), _use(star, when=has_ridden), width="100%", height="100%"),
        figure,
        _offered(figure),
        **_at((x, y, *box(body)[2:])),
        when=f"${{({now} ?? 0) < {TARGET} && scene.backdrop != 'party'}}",
        transform=[here],
        onMount=_slide([before], [here], 1.2, figure, easing="ease-in-out"),
    )


def _rolled() -> Json:
    x, y = _origin(_find("*[@id='rolled']"))
    face, cross = _find("*[@id='rolled']").iter("use")
    parts = (_picture("rolled", **_at((-2, -2, 120, 120))), _use(face, "${scene.face}"))
    die = _group(*parts, _use(cross, when="${scene.missed}"), width="100%", height="100%")
    tumble = _slide([{"rotate": -360}], [{"rotate": 0}], 0.7, "die", when="${scene.rolled}")
    at_a_clue = f"scene.game.die && ({_offered(Figure.PIG)})"
    shown = {"when": "${scene.face}", "onMount": tumble, **_at((x, y, 116, 116))}
    return _tappable(die, "${scene.face}", at_a_clue, **shown)


def _rig(**more: Any) -> Json:
    passenger, trailer, tractor, driver = _find("*[@id='rig']").iter("use")
    place, offered = _at(box(_find("*[@id='rig']//rect"))), _offered("drive", "again", "done")
    return _layer(
        _use(passenger, "${scene.passenger}", when="${scene.passenger}"),
        *map(_use, (trailer, tractor)),
        _use(driver, "child-${scene.current}", when="${scene.current != null}"),
        _tappable({"type": "Frame"}, "${scene.offers[0]}", offered, **place),
        **more,
    )


def _laps() -> list[Json]:
    """APL scales about the middle, where SVG does so about the corner."""
    x, y = (size / 2 * (1 - LANE_SCALE) for size in (WIDTH, HEIGHT))
    on_the_lane = [{"translateY": f"${{unit * {LANE[2] - y:g}}}"}, {"scale": LANE_SCALE}]
    start, end = ([{"translateX": f"${{unit * {one - x:g}}}"}, *on_the_lane] for one in LANE[:2])
    return _slide(start, end, 6, "lap", repeatCount=20)


def _party() -> list[Json]:
    party = _find("*[@id='party']")
    stars, parade = party.findall("g[@class='star']/use"), party.findall(".//*[@class='parade']")
    items = [*map(_use, stars), *(_use(u, f"${{scene.parade[{n}]}}") for n, u in enumerate(parade))]
    for seat, (face, crown) in enumerate(party.findall("g[@class='guest dancer']")):
        wins = " || ".join(f"scene.crowned[{n}] == {seat}" for n in range(len(FACES)))
        items += [_use(face, when=f"${{scene.children[{seat}]}}"), _use(crown, when=f"${{{wins}}}")]
    return items


def _farm() -> list[Json]:
    x, y, width, height = AROUND
    corner = {"left": f"${{left + unit * {x}}}", "top": f"${{top + unit * {y}}}"}
    things = _layer(
        _layer(*_party(), when="${scene.backdrop == 'party'}"),
        _rig(when="${scene.backdrop == 'driving'}", onMount=_laps()),
        _rig(when="${scene.backdrop != 'driving'}"),
        *(_walker(number, figure) for number, figure in enumerate(Figure)),
        _rolled(),
    )
    land = _picture("farm", **_at((0, 0, width, height)) | corner)
    return [land, things | {"left": "${left}", "top": "${top}"}]


def _text(text: str, size: float, **more: Any) -> Json:
    font = {"color": INK, "fontFamily": "sans-serif", "fontSize": f"${{button * {size}}}"}
    return {"type": "Text", "text": text, **font, **more}


def _button() -> Json:
    """For each of the offers."""
    look = "looks[data]"
    pictures = _group(
        _picture("${data}", width="${100 / length}%", height="100%"),
        data=f"${{{look}.pictures}}",
        direction="row",
        height="76%",
    )
    label = _text(f"${{{look}.label ?? scene.children[{look}.seat]}}", 0.135, maxLines=1)
    frame = {
        "type": "Frame",
        "width": "100%",
        "height": "100%",
        "padding": 3,
        "borderWidth": 3,
        "borderRadius": "${button / 7}",
        "borderColor": INK,
        "backgroundColor": "${scene.guessed && data == scene.face ? '#ffd23f' : '#fff3c4'}",
        "opacity": "${live && data != scene.guessed ? 1 : 0.45}",
        "item": _group(pictures, label | {"textAlign": "center"}, width="100%", height="100%"),
    }
    size = {"width": "${button}", "height": "${button}", "spacing": "${button / 16}"}
    return _tappable(frame, "${data}", "true", **size, accessibilityLabel=label["text"])


def _tray() -> Json:
    """While the hands have their time, it shows only what they are to do."""
    asking, square = "${asking ? 'normal' : 'none'}", {"width": "${button}", "height": "${button}"}
    words = _group(
        _text("${scene.remarks}", 0.16, maxLines=2),
        _text("${scene.asked}", 0.16, maxLines=3, fontWeight="700", display=asking),
        when="${!round}",
        width=0,
        grow=1,
    )
    whose = _picture("child-${scene.addressed}", **square, display=asking)
    buttons = _group(_button(), data="${scene.offers}", direction="row", display=asking)
    row = _group(
        words,
        whose | {"when": "${scene.addressed != null && !round}"},
        buttons | {"when": "${viewport.mode != 'tv'}"},
        direction="row",
        alignItems="${round ? 'start' : 'center'}",
        justifyContent="center",
        width="100%",
        height="100%",
    )
    paper = {"backgroundColor": "${round ? 'transparent' : '#fffaf0'}"}
    margins = dict.fromkeys(("paddingLeft", "paddingRight"), "${round ? 0 : 24}")
    place = {"position": "absolute", "bottom": 0, "width": "100%", "height": "${tray}"}
    return {"type": "Frame", "item": row, **paper, **margins, **place}


def _look(pictures: list[str], label: str) -> Json:
    seat = {"seat": FACES.index(pictures[0])} if not label else {"label": label}
    return {"pictures": pictures, **seat}


def document() -> Json:
    bound = {
        "round": "${viewport.shape == 'round'}",
        "button": "${round ? viewport.width / 4.5 : viewport.height / 4}",
        "tray": "${round ? viewport.height * 0.38 : button + 20}",
        "across": "${viewport.width * (round ? 0.86 : 1)}",
        "down": "${viewport.height - tray}",
        "unit": f"${{Math.min(across / {WIDTH}, down / {HEIGHT})}}",
        "left": f"${{(viewport.width - unit * {WIDTH}) / 2}}",
        "top": f"${{(down - unit * {HEIGHT}) / (round ? 1 : 2)}}",
        "looks": {offer: _look(*look) for offer, look in BUTTONS.items()},
        "asking": "${!scene.timer}",
        "live": False,
    }
    wake = [
        *({"type": "SetValue", "property": one, "value": True} for one in ("asking", "live")),
        {"type": "SendEvent", "when": "${scene.timer}", "arguments": ["timer"]},
    ]
    # A touch would cancel the timer, if it had no sequencer of its own.
    timer = {"type": "Sequential", "sequencer": "timer", "delay": "${scene.wait}", "commands": wake}
    whose = _picture(
        "child-${scene.addressed}",
        when="${round && scene.addressed != null}",
        display="${asking ? 'normal' : 'none'}",
        position="absolute",
        **{"left": "41%", "top": "3%", "width": "18%", "height": "18%"},
    )
    root = _group(
        *(*_farm(), whose, _tray()),
        id="root",
        bind=[{"name": name, "value": value} for name, value in bound.items()],
        onMount=[timer],
        width="100%",
        height="100%",
    )
    still = [one for one in SCENE if one.find(".//*[@class]") is None and not one.get("id")]
    used = {picture for pictures, _ in BUTTONS.values() for picture in pictures}
    graphics = {
        "farm": vectors.graphic(still, AROUND),
        "rolled": vectors.graphic(SCENE.findall(".//*[@id='rolled']//path"), (-2, -2, 120, 120)),
        **{
            name: vectors.symbol(name)
            for name in sorted(used | {"trailer", "star", "crown", "cross"})
        },
    }
    main = {"parameters": ["scene"], "items": [root]}
    page = {"background": "#bfe8fb", "graphics": graphics, "mainTemplate": main}
    return {"type": "APL", "version": "1.4", **page}


def render() -> str:
    return json.dumps(document(), separators=(",", ":")) + "\n"


if __name__ == "__main__":
    DOCUMENT.write_text(render(), encoding="utf-8")
