// The die tumbles, figures hop, and the tractor drives its round.

const calm = matchMedia("(prefers-reduced-motion: reduce)");

function play(element, keyframes, duration, easing = "ease-in-out") {
  if (!calm.matches) element.animate(keyframes, { duration, easing });
}

export function tumble(die) {
  play(die, { rotate: ["-540deg", "0deg"], translate: ["-60% -50%", "-30% 0", "-10% -20%", "0 0"] }, 650, "ease-out");
}

export function hop(figure) {
  play(figure, { translate: ["0 0", "0 -48px", "0 0"], rotate: ["0deg", "-6deg", "0deg"] }, 550);
}

export function driveRound(rig) {
  const at = (offset, x, y, facing) => ({ offset, translate: `${x}px ${y}px`, scale: `${facing} 1` });
  const round = [
    at(0, 0, 0, 1), at(0.08, 30, -70, 1), at(0.12, 20, -150, -1), at(0.48, -800, -150, -1),
    at(0.54, -820, -60, -1), at(0.58, -800, 30, 1), at(0.92, -80, 30, 1), at(1, 0, 0, 1),
  ];
  play(rig, round, 5000, "linear");
}
