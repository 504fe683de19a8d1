// Draws the farm: the figures, the die that was rolled, the ride and the party.

import { WORDS, all, mark, naming, one, showPicture } from "./page.js";

const TARGET = 5;
export const upright = matchMedia("(orientation: portrait)");

// Plays a motion of scene.css once.
export function play(element, motion) {
  element.classList.remove("hop", "tumble");
  element.getBoundingClientRect();
  element.classList.add(motion);
}

export function layOut() {
  one("#farm").innerHTML = one(upright.matches ? "#tall" : "#wide").innerHTML;
  for (const use of all("use[href]")) showPicture(use, use.getAttribute("href").slice(1));
}

function drawFigures({ game, stood }, isNew) {
  const places = Object.keys(WORDS.figures).map((figure, number) => {
    const [piece, hasRidden] = game ? [game.positions[figure], game.rides[figure] > 0] : [0, false];
    const walker = one(`#walking-${figure}`);
    walker.style.setProperty("--piece", piece);
    walker.classList.toggle("aboard", piece === TARGET);
    walker.classList.toggle("rolled", Boolean(game) && game.die === figure);
    walker.classList.toggle("has-ridden", hasRidden);
    if (isNew && piece !== stood[number]) play(walker.querySelector(".hopper"), "hop");
    return naming(WORDS.places[piece], figure) + (hasRidden ? WORDS.has_ridden : "");
  });
  mark(one("#scene"), "label", `${places.join("; ")}.`);
}

function drawRoll({ face, rolled, missed }, isNew) {
  showPicture(one("#face"), face);
  one("#rolled").dataset.offer = missed ? "" : face;
  one("#rolled").classList.toggle("on", Boolean(face));
  one("#rolled").classList.toggle("missed", missed);
  if (isNew && rolled) play(one("#rolled .hopper"), "tumble");
}

function drawParty({ children, crowned, parade }) {
  all("#party .guest").forEach((guest, child) => {
    guest.classList.toggle("on", child < children.length);
    guest.classList.toggle("winner", crowned.includes(child));
    showPicture(all("#party .parade")[child], parade[child]);
  });
}

export function drawScene(state, isNew) {
  drawFigures(state, isNew);
  drawRoll(state, isNew);
  drawParty(state);
  showPicture(one("#passenger"), state.passenger);
  one("#scene").setAttribute("class", state.backdrop);
}
