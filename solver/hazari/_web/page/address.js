// The part of the address after #, and moving through the browser's history.

import { HEADING, redraw } from "./view.js";

export function address() {
  const [screen, ...query] = location.hash.slice(1).split("?");
  return { screen, query: query.length ? query.join("&") : null };
}

/**
 * Goes where Back can return from.
 * @param {string} hash
 * @param {string} [focus]
 */
export function go(hash, focus = HEADING) {
  if (hash !== location.hash) history.pushState({ from: location.hash }, "", hash);
  redraw(focus);
}

/**
 * Changes the address in place. If that makes it the one before, Back would do nothing, so the step
 * is taken back.
 * @param {string} hash
 * @param {string} [focus]
 */
export function stay(hash, focus) {
  const isReturn = hash !== location.hash && hash === history.state?.from;
  try {
    history.replaceState(history.state, "", hash);
  } catch {
    location.replace(hash); // Safari refuses after a hundred quick changes.
  }
  redraw(focus);
  if (isReturn) history.back();
}
