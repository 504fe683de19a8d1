// Draws the farm: the figures, the die that was rolled, the ride and the party.

import { FIGURES, WORDS, all, naming, one, showPicture } from "./page.js";

const TARGET = 5;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

function play(element, keyframes, duration) {
  if (!calm.matches) element.animate(keyframes, { duration, easing: "ease-in-out" });
}

export function hop(element) {
  play(element, { translate: ["0 0", "0 -40px", "0 0"], rotate: ["0deg", "-6deg", "0deg"] }, 500);
}

function drawFigures({ game, passenger }, before) {
  const places = FIGURES.map((figure) => {
    const piece = game?.positions[figure] ?? 0;
    const walker = one(`#walking-${figure}`);
    walker.style.setProperty("--piece", piece);
    walker.classList.toggle("aboard", piece === TARGET);
    walker.classList.toggle("rolled", game?.die === figure);
    walker.classList.toggle("has-ridden", game?.rides[figure] > 0);
    if (before?.game && piece !== before.game.positions[figure]) hop(walker.querySelector(".hopper"));
    return naming(WORDS.places[piece], figure) + (game?.rides[figure] ? WORDS.has_ridden : "");
  });
  one("#scene").ariaLabel = `${places.join("; ")}.`;
  showPicture("#passenger", passenger);
}

function drawRoll({ face, rolled, missed }) {
  showPicture("#face", face);
  one("#rolled").classList.toggle("on", Boolean(face));
  one("#rolled").classList.toggle("missed", missed);
  if (rolled) play(one("#rolled g"), { rotate: ["-540deg", "0deg"], translate: ["-200px -60px", "0 0"] }, 650);
}

function drawParty({ children, crowned, parade }) {
  all("#party .guest").forEach((guest, child) => {
    guest.classList.toggle("on", child < children.length);
    guest.classList.toggle("winner", crowned.includes(child));
    all("#party .parade")[child].setAttribute("href", `#${parade[child]}`);
  });
}

export function drawScene(state, before) {
  drawFigures(state, before);
  drawRoll(state);
  drawParty(state);
  one("#scene").setAttribute("class", state.backdrop);
}
