"""Turns the board's SVG into Alexa's vector graphics, which have no shapes and no reuse."""

import math
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import svgelements
from svgelements import Matrix

from assets.art import render

INK = {"fill": "#000", "stroke": "#3a2e28", "stroke-width": "2", "stroke-linecap": "round"}
_PAINTS = (*INK, "fill-opacity", "stroke-dasharray")
_SHAPES = {
    "path": svgelements.Path,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
}
ROUND = {"values": [{"strokeLineCap": "round", "strokeLineJoin": "round"}]}

Box = tuple[float, float, float, float]


def parse(template: str) -> Element:
    return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", render(template)))


ART = {one.attrib["id"]: one for one in parse("art.svg").iterfind(".//*[@id]")}


def _size(symbol: Element) -> tuple[float, float]:
    *_, width, height = map(float, symbol.attrib["viewBox"].split())
    return width, height


def box(element: Element) -> Box:
    x, y, width, height = (float(element.get(name, 0)) for name in ("x", "y", "width", "height"))
    return x, y, width, height


def _placed(use: Element, target: Element) -> Matrix:
    """A symbol is fitted into the middle of its box."""
    x, y, width, height = box(use)
    if target.tag != "symbol":
        return Matrix.translate(x, y)
    across, down = _size(target)
    scale = min(width / across, height / down)
    left, top = x + (width - scale * across) / 2, y + (height - scale * down) / 2
    return Matrix.scale(scale) * Matrix.translate(left, top)


def _path(shape: Element, matrix: Matrix, paint: dict[str, str]) -> dict[str, Any]:
    geometry = {name: value for name, value in shape.attrib.items() if name != "transform"}
    path = svgelements.Path(_SHAPES[shape.tag](geometry))
    if not math.isclose(abs(matrix.a), abs(matrix.d)) or not math.isclose(matrix.b, -matrix.c):
        path.approximate_arcs_with_cubics(error=0.25)  # A slanted arc is no longer one.
    data = abs(path * matrix).d(relative=False, smooth=False).replace(",", " ")
    data = re.sub(r"-?\d+\.\d+(E-\d+)?|-?\dE-\d+", lambda n: f"{round(float(n[0]), 1):g}", data)
    item, scale = {"type": "path", "pathData": data}, math.sqrt(abs(matrix.determinant))
    if paint["fill"] != "none":
        item["fill"] = paint["fill"]
    if "fill-opacity" in paint:
        item["fillOpacity"] = float(paint["fill-opacity"])
    if paint["stroke"] != "none":
        item["stroke"] = paint["stroke"]
        item["strokeWidth"] = round(scale * float(paint["stroke-width"]), 1)
        item |= {"style": "round"} if paint["stroke-linecap"] == "round" else {}
    if dashes := paint.get("stroke-dasharray"):
        item["strokeDashArray"] = [round(scale * float(one), 1) for one in dashes.split()]
    return item


def _paths(element: Element, matrix: Matrix, paint: dict[str, str]) -> Iterator[dict[str, Any]]:
    matrix = Matrix(element.get("transform", "")) * matrix
    paint = paint | {name: element.attrib[name] for name in _PAINTS if name in element.attrib}
    if element.tag in _SHAPES and paint["fill"] != "transparent":
        yield _path(element, matrix, paint)
    elif "href" in element.attrib:
        target = ART[element.attrib["href"][1:]]
        yield from _paths(target, _placed(element, target) * matrix, paint)
    for child in element:
        yield from _paths(child, matrix, paint)


def graphic(elements: list[Element], view: Box) -> dict[str, Any]:
    x, y, width, height = view
    items = [item for one in elements for item in _paths(one, Matrix.translate(-x, -y), INK)]
    size = {"width": width, "height": height}
    return {"type": "AVG", "version": "1.1", **size, "styles": {"round": ROUND}, "items": items}


def symbol(name: str) -> dict[str, Any]:
    return graphic([ART[name]], (0, 0, *_size(ART[name])))
