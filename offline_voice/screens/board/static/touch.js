// This module turns a toddler's hands into single taps.
//
// A burst is a run of taps that follow each other quickly, in one place. Only its first tap counts,
// and the others are repeats. A first tap that only missed the controls starts no burst.

const BURST_GAP_MS = 1000; // A burst ends after this time without a tap.
const BURST_REACH_PX = 150; // A tap this near to the last one is in the same place.
const REPEATED_CLICK_PX = 25; // In the menu, whose buttons are small, it must be this near.
const RESTING_HAND_MS = 5000; // A longer press is no tap.
const PINCH_TOGETHER_MS = 300; // The fingers of a pinch land within this time of each other.
const PINCH_PX = 50; // They also move at least this much closer or further apart.

// This is where the last tap landed, and when it lifted. A tap in the play area also has:
// - burstBox, the box of the control that began its burst;
// - missedOffersKey, which says what was on offer, if the tap only missed the controls.
let lastTap = { x: 0, y: 0, at: -Infinity };

export function burstEndsAt() {
  return lastTap.at + BURST_GAP_MS;
}

// Says whether the last tap missed the controls, while these same offers stood.
export function lastTapOnlyMissed(offersKey) {
  return lastTap.missedOffersKey === offersKey;
}

// Notes a click outside the play area, and says whether it repeats the last tap. It is noted so
// that a burst which closes the menu doesn't go on to play a move.
export function noteClick(click) {
  if (isByKeyboard(click)) return { isRepeat: false };
  const point = pointOf(click);
  const isRepeat = point.at < burstEndsAt() && distance(point, lastTap) < REPEATED_CLICK_PX;
  lastTap = point;
  return { isRepeat };
}

// Watches the play area. describeLanding is called with the element that a finger comes down on,
// and gives { control, offersKey, isEarly }. onTap gets that back once the finger has lifted.
export function watchTaps(area, { describeLanding, onTap }) {
  const fingers = new Map(); // The mouse is a finger too, whose identifier is undefined.

  function onDown(touch) {
    const isOtherMouseButton = Boolean(touch.button);
    if (isOtherMouseButton) return;
    fingers.set(touch.identifier, newFinger(pointOf(touch), describeLanding(touch.target)));
  }

  function onMove(touch) {
    const finger = fingers.get(touch.identifier);
    if (!finger) return;
    finger.now = pointOf(touch);
    for (const other of fingers.values()) {
      if (arePinching(finger, other)) {
        finger.isPinching = true;
        other.isPinching = true;
      }
    }
  }

  function onUp(touch) {
    const finger = fingers.get(touch.identifier);
    fingers.delete(touch.identifier);
    if (!finger || finger.isPinching) return;
    const now = performance.now();
    const wasResting = now - finger.start.at > RESTING_HAND_MS;
    if (wasResting) return;
    const { start, burstBox, missedOffersKey } = finger;
    lastTap = { x: start.x, y: start.y, at: now, burstBox, missedOffersKey };
    onTap(finger.landing, { isRepeat: finger.isRepeat });
  }

  listenToEachTouch(area, "touchstart", onDown);
  listenToEachTouch(area, "touchmove", onMove);
  listenToEachTouch(area, "touchend", onUp);
  listenToEachTouch(area, "touchcancel", (touch) => fingers.delete(touch.identifier));
  area.addEventListener("mousedown", onDown);
  area.addEventListener("mouseup", onUp);
  area.addEventListener("click", (click) => {
    if (isByKeyboard(click)) onTap(describeLanding(click.target), { isRepeat: false });
  });
  preventGestures(area);
}

// Makes the record of a finger that has just landed, and works out its part in a burst.
function newFinger(start, landing) {
  const burstIsGoing = start.at < burstEndsAt() && !lastTapOnlyMissed(landing.offersKey);
  const isInSamePlace =
    distance(start, lastTap) < BURST_REACH_PX || isInside(start, lastTap.burstBox);
  const isRepeat = burstIsGoing && isInSamePlace;
  const onlyMisses = !burstIsGoing && !landing.control && !landing.isEarly;
  const controlBox = landing.control && landing.control.getBoundingClientRect();
  return {
    start,
    now: start,
    landing,
    isRepeat,
    isPinching: false,
    burstBox: isRepeat ? lastTap.burstBox : controlBox,
    missedOffersKey: onlyMisses ? landing.offersKey : null,
  };
}

function arePinching(finger, other) {
  const landedTogether = Math.abs(finger.start.at - other.start.at) < PINCH_TOGETHER_MS;
  const gapAtFirst = distance(finger.start, other.start);
  const gapNow = distance(finger.now, other.now);
  return landedTogether && Math.abs(gapNow - gapAtFirst) > PINCH_PX;
}

function listenToEachTouch(area, eventName, handleTouch) {
  function listener(event) {
    // This stops the zoom, and the mouse events that follow a touch. The words may still scroll.
    if (event.cancelable && !event.target.closest("#say")) event.preventDefault();
    for (const touch of Array.from(event.changedTouches)) handleTouch(touch);
  }
  area.addEventListener(eventName, listener, { passive: false });
}

// Stops a long press, a pinch, a drag and a held Enter key from doing what they usually do.
function preventGestures(area) {
  for (const eventName of ["contextmenu", "gesturestart", "dragstart"]) {
    area.addEventListener(eventName, (event) => event.preventDefault());
  }
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

// Keyboards and screen readers click without pointing, so their count of clicks is 0.
function isByKeyboard(click) {
  return !click.detail;
}

function pointOf({ clientX, clientY }) {
  return { x: clientX, y: clientY, at: performance.now() };
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function isInside({ x, y }, box) {
  if (!box) return false;
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}
