// Turns a toddler's hands into single taps.

const BURST_GAP_MS = 1000; // A touch sooner than this after another nearby is the same burst.
const BURST_REACH_PX = 120;
const LONG_PRESS_MS = 900; // Also a resting hand.
const TOGETHER_MS = 300;
const PINCH_PX = 50;

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const pointOf = ({ clientX, clientY, timeStamp }) => ({ x: clientX, y: clientY, at: timeStamp });

let lastTap = { x: 0, y: 0, at: -Infinity };

export const burstEndsAt = () => lastTap.at + BURST_GAP_MS;

const continuesBurst = (point) => point.at < burstEndsAt() && apart(point, lastTap) < BURST_REACH_PX;

// For clicks outside the play area, whose bursts must not spill into it.
export function noteClick(event) {
  const repeated = event.detail > 0 && continuesBurst(pointOf(event));
  if (event.detail > 0) lastTap = pointOf(event);
  return { repeated };
}

// `landed` says what a finger has come down on, and `tapped` gets that back once it has lifted.
export function watchTaps(area, { landed, tapped }) {
  const fingers = new Map();

  area.addEventListener("pointerdown", (event) => {
    const start = pointOf(event);
    const inBurst = continuesBurst(start);
    if (event.button === 0) fingers.set(event.pointerId, { start, now: start, inBurst, found: landed(event.target) });
  });

  addEventListener("pointermove", (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    finger.now = pointOf(event);
    for (const other of fingers.values()) {
      const together = Math.abs(finger.start.at - other.start.at) < TOGETHER_MS;
      const spread = Math.abs(apart(finger.now, other.now) - apart(finger.start, other.start));
      if (together && spread > PINCH_PX) finger.pinching = other.pinching = true;
    }
  });

  addEventListener("pointerup", (event) => {
    const finger = fingers.get(event.pointerId);
    fingers.delete(event.pointerId);
    if (!finger || finger.pinching || event.timeStamp - finger.start.at > LONG_PRESS_MS) return;
    lastTap = { ...finger.start, at: event.timeStamp };
    tapped(finger.found, { repeated: finger.inBurst });
  });

  addEventListener("pointercancel", ({ pointerId }) => fingers.delete(pointerId));

  // Keyboards and screen readers click without pointing.
  area.addEventListener("click", ({ detail, target }) => detail || tapped(landed(target), { repeated: false }));
  for (const gesture of ["contextmenu", "gesturestart", "dragstart"]) {
    area.addEventListener(gesture, (event) => event.preventDefault());
  }
}
