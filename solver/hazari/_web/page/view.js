// The whole page is drawn again after each action, and what differs is put in. Elements with a
// `data-key` keep their focus.

import { fixed } from "./dom.js";
import { ignoreSecondTap } from "./taps.js";

export const HEADING = "heading";

let draw = () => {};
/** What `later` was asked for in the last drawing, and in this one. */
let [lastSubject, subject] = ["", ""];

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
}

/** @param {string | null | undefined} key */
function byKey(key) {
  const found = key && document.querySelector(`[data-key="${key}"]`);
  return /** @type {HTMLElement | null} */ (found || null);
}

/** Where on the screen the choice that was just made is, if one was and it is in view. */
function heightOfChoice() {
  const { activeElement } = document;
  if (!activeElement?.matches("[type=radio]")) return null;
  const { top, bottom } = activeElement.getBoundingClientRect();
  return bottom > 0 && top < innerHeight ? top : null;
}

/** @param {string} [focus] The key to move to. HEADING starts a new screen, at its top. */
export function redraw(focus) {
  const key = focus ?? document.activeElement?.getAttribute("data-key");
  if (focus === HEADING) {
    say("");
    ignoreSecondTap();
    byKey(HEADING)?.blur(); // so that a screen reader hears the new one
  }
  const before = focus ? null : heightOfChoice();
  [lastSubject, subject] = [subject, ""];
  draw();
  if (key) (byKey(key) ?? byKey(HEADING))?.focus({ preventScroll: true });
  if (focus === HEADING) scrollTo(0, 0);
  // A choice stays under the finger, however much it changes what is above it.
  if (before !== null) scrollBy(0, (byKey(key)?.getBoundingClientRect().top ?? before) - before);
}

/**
 * Scrolls as little as will show these, clear of the notices. If not all fit, the later ones win.
 * @param {string[]} selectors
 */
export function reveal(...selectors) {
  for (const selector of selectors) {
    const element = /** @type {HTMLElement | null} */ (document.querySelector(selector));
    element?.style.setProperty("scroll-margin-top", `${fixed("#notices").offsetHeight}px`);
    element?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * What starts at the foot of a phone's screen is left out of the first frame, to bring that sooner.
 * @template Drawn
 * @param {string} about Once drawn, it stays for as long as this does.
 * @param {() => Drawn} drawPart
 */
export function later(about, drawPart) {
  subject = about;
  if (about === lastSubject) return drawPart();
  afterPaint(() => requestAnimationFrame(() => redraw()));
  return null;
}

/** @param {() => void} work */
export function afterPaint(work) {
  requestAnimationFrame(() => setTimeout(work));
}

/**
 * Tells a screen reader what the eye would notice.
 * @param {string} text
 */
export function say(text) {
  fixed("#said").textContent = text;
}
