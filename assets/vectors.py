"""This module converts the board's SVG to Alexa Vector Graphics (AVG).

AVG has no shapes and no reuse, so each picture is flattened to a list of paths. Every path has its
transforms applied, and carries its own paint.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import svgelements
from svgelements import Matrix

from assets.art import render

Json = dict[str, Any]
Paint = dict[str, str]  # These are SVG's presentation attributes, which children inherit.

INK_COLOUR = "#3a2e28"
# In a browser, the board's style sheet gives the art this paint.
DEFAULT_PAINT = {
    "fill": "#000",
    "stroke": INK_COLOUR,
    "stroke-width": "2",
    "stroke-linecap": "round",
}
PAINT_ATTRIBUTES = (*DEFAULT_PAINT, "fill-opacity", "stroke-dasharray")
SHAPES = {
    "path": svgelements.Path,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
}
STYLES = {"round": {"values": [{"strokeLineCap": "round", "strokeLineJoin": "round"}]}}
FRACTIONAL_NUMBER = re.compile(r"-?\d+\.\d+(E-\d+)?|-?\dE-\d+")
DECIMALS = 1  # Rounding keeps the document small.
TURNS_PER_CURVE = 0.25  # An arc is replaced by one cubic Bezier curve for each such part of a turn.


class SvgBox(NamedTuple):
    """A box is a rectangle in the SVG's own units."""

    x: float
    y: float
    width: float
    height: float


def parse(template: str) -> Element:
    """Renders and parses an SVG template. It drops the namespace, so that tags have plain names."""
    return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", render(template)))


ART_BY_ID = {element.attrib["id"]: element for element in parse("art.svg").iterfind(".//*[@id]")}


def box_of(element: Element) -> SvgBox:
    """Reads an element's place and size. An attribute that is missing counts as 0."""
    return SvgBox(*(float(element.get(name, 0)) for name in SvgBox._fields))


def referenced_id(use: Element) -> str:
    return use.attrib["href"].removeprefix("#")


def graphic(elements: Iterable[Element], view: SvgBox) -> Json:
    """Returns an AVG graphic of the elements, which shows the area `view`."""
    to_view = Matrix.translate(-view.x, -view.y)
    paths = [path for element in elements for path in _flatten(element, to_view, DEFAULT_PAINT)]
    return {
        "type": "AVG",
        "version": "1.1",
        "width": view.width,
        "height": view.height,
        "styles": STYLES,
        "items": paths,
    }


def symbol_graphic(name: str) -> Json:
    """Returns an AVG graphic of one symbol in art.svg."""
    symbol = ART_BY_ID[name]
    width, height = _view_size(symbol)
    return graphic([symbol], SvgBox(0, 0, width, height))


def _view_size(symbol: Element) -> tuple[float, float]:
    _, _, width, height = symbol.attrib["viewBox"].split()
    return float(width), float(height)


def _flatten(element: Element, inherited_matrix: Matrix, inherited_paint: Paint) -> Iterator[Json]:
    """Yields a path for each shape in an element, in its children, and in what it refers to."""
    matrix = Matrix(element.get("transform", "")) * inherited_matrix
    own_paint = {name: element.attrib[name] for name in PAINT_ATTRIBUTES if name in element.attrib}
    paint = inherited_paint | own_paint
    is_only_for_tapping = paint["fill"] == "transparent"
    if element.tag in SHAPES and not is_only_for_tapping:
        yield _path(element, matrix, paint)
    elif "href" in element.attrib:
        target = ART_BY_ID[referenced_id(element)]
        yield from _flatten(target, _placement(element, target) * matrix, paint)
    for child in element:
        yield from _flatten(child, matrix, paint)


def _placement(use: Element, target: Element) -> Matrix:
    """Returns the transform by which a <use> places its target. A symbol is fitted and centred."""
    box = box_of(use)
    if target.tag != "symbol":
        return Matrix.translate(box.x, box.y)
    width, height = _view_size(target)
    scale = min(box.width / width, box.height / height)
    left = box.x + (box.width - scale * width) / 2
    top = box.y + (box.height - scale * height) / 2
    return Matrix.scale(scale) * Matrix.translate(left, top)


def _path(shape: Element, matrix: Matrix, paint: Paint) -> Json:
    """Returns one shape as an AVG path. Its strokes are scaled as its geometry is."""
    scale = math.sqrt(abs(matrix.determinant))
    path: Json = {"type": "path", "pathData": _path_data(shape, matrix)}
    if paint["fill"] != "none":
        path["fill"] = paint["fill"]
    if "fill-opacity" in paint:
        path["fillOpacity"] = float(paint["fill-opacity"])
    if paint["stroke"] != "none":
        path["stroke"] = paint["stroke"]
        path["strokeWidth"] = round(scale * float(paint["stroke-width"]), DECIMALS)
        if paint["stroke-linecap"] == "round":
            path["style"] = "round"
    dashes = paint.get("stroke-dasharray", "").split()
    if dashes:
        path["strokeDashArray"] = [round(scale * float(dash), DECIMALS) for dash in dashes]
    return path


def _path_data(shape: Element, matrix: Matrix) -> str:
    """Returns a shape's outline after the transform, as absolute path commands."""
    geometry = {name: value for name, value in shape.attrib.items() if name != "transform"}
    outline = svgelements.Path(SHAPES[shape.tag](geometry))
    scales_evenly = math.isclose(abs(matrix.a), abs(matrix.d))
    is_unskewed = math.isclose(matrix.b, -matrix.c)
    if not (scales_evenly and is_unskewed):  # Such a transform would get an arc wrong.
        outline.approximate_arcs_with_cubics(error=TURNS_PER_CURVE)
    transformed = abs(outline * matrix)  # In svgelements, `abs` applies the transform.
    commands = transformed.d(relative=False, smooth=False).replace(",", " ")
    return FRACTIONAL_NUMBER.sub(lambda match: f"{round(float(match[0]), DECIMALS):g}", commands)
