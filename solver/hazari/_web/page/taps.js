// Taps that need care: the second half of a double tap, and one that should not wait.

const SOON = 350; // milliseconds
const NEAR = 30; // pixels

let last = { time: 0, x: 0, y: 0, changedScreen: false };

/** For when a tap brings up something new, which a double tap must not act on. */
export function ignoreSecondTap() {
  last.changedScreen = true;
}

/** @param {MouseEvent} event */
function tapOf(event) {
  return { time: Date.now(), x: event.clientX, y: event.clientY, changedScreen: false };
}

/** @param {MouseEvent} click */
function screen(click) {
  if (click.detail === 0) return; // It came from a key.
  const tap = tapOf(click);
  const isSoon = Math.abs(tap.time - last.time) < SOON;
  if (last.changedScreen && isSoon && Math.hypot(tap.x - last.x, tap.y - last.y) < NEAR) {
    click.preventDefault();
    click.stopPropagation();
  } else {
    last = tap;
  }
}

export function watchForDoubleTaps() {
  addEventListener("click", screen, { capture: true });
}

/**
 * A browser's own click comes a frame or two after the finger lifts. A finger that scrolls never
 * makes a pointerup.
 * @param {PointerEvent} lift
 */
export function clickAsTheFingerLifts(lift) {
  const button = /** @type {HTMLElement} */ (lift.currentTarget);
  const { left, right, top, bottom } = button.getBoundingClientRect();
  const { clientX: x, clientY: y } = lift;
  if (lift.pointerType !== "touch" || x < left || x > right || y < top || y > bottom) return;
  last = tapOf(lift);
  // No second click may follow. The button itself listens, as the first may take it off the page.
  button.addEventListener("touchend", (end) => end.cancelable && end.preventDefault(), {
    once: true,
  });
  button.click();
}
