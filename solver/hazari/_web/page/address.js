// The part of the address after #, and moving through the browser's history.

import { HEADING, redraw } from "./view.js";

// What a sentence may leave stuck to a link: stops, brackets, quotes and the danda, plain or escaped.
const SENTENCE_END =
  /(?:[.,;:!?)\]}>'"’”…।॥]|%2[29CE]|%3E|%[57]D|%E0%A5%A[45]|%E2%80%(?:99|9D|A6))+$/i;

/** @param {string} text */
export function withoutSentenceEnd(text) {
  return text.replace(SENTENCE_END, "");
}

/** `isOwn` is recorded with a step of the history whose hand was tapped in here, and came by no link. */
export function address() {
  const [screen, ...query] = location.hash.slice(1).split("?");
  return {
    screen: withoutSentenceEnd(screen),
    query: query.length ? query.filter(Boolean).join("&") : null,
    isOwn: Boolean(history.state?.isOwn),
  };
}

/**
 * Goes where Back can return from.
 * @param {string} hash
 * @param {{ focus?: string, isOwn?: boolean }} how
 */
export function go(hash, { focus = HEADING, isOwn = address().isOwn } = {}) {
  if (hash !== location.hash) history.pushState({ from: location.hash, isOwn }, "", hash);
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
