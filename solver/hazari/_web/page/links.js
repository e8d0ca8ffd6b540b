// Solve's addresses: a hand and its settings, written out and read back as chat apps leave them.

import { built } from "../engine/built.js";
import { HAND_SIZE, readCards } from "../engine/input.js";
import { inGroups } from "../engine/results.js";
import { withoutSentenceEnd } from "./address.js";

/**
 * @typedef {object} Options
 * @property {number | null} seat
 * @property {import("../engine/types.js").Objective} objective
 * @property {boolean} freeFourth
 *
 * @typedef {Options & { hand: string[], idea?: string[][] | null }} Question
 *   An `idea` is a split to show instead of the best.
 */

/** @type {Options} What an address leaves out is standard, whatever the reader's own settings. */
const STANDARD = { seat: null, objective: "tricks", freeFourth: false };

/** @param {Options} options */
function optionParts({ seat, objective, freeFourth }) {
  return [
    seat && `seat=${seat}`,
    objective !== STANDARD.objective && `objective=${objective}`,
    freeFourth && "fourth=free",
  ];
}

/** @param {unknown[]} parts */
function solveAddress(...parts) {
  const query = parts.filter(Boolean).join("&");
  return query ? `#solve?${query}` : "#solve";
}

/**
 * @param {string[]} cards
 * @param {Options | null} borrowed The settings of someone's link, in place of your own.
 */
export function pickingAddress(cards, borrowed = null) {
  const settings = borrowed ? ["settings=link", ...optionParts(borrowed)] : [];
  return solveAddress(...settings, cards.length && `pick=${cards.join("-")}`);
}

/**
 * The hand comes last, so that no link that is cut short can pass for a whole one.
 * @param {Question} question
 */
export function answerAddress({ hand, idea, ...options }) {
  const tried = idea && `try=${idea.flat().join("-")}`;
  return solveAddress(...optionParts(options), tried, `hand=${hand.join("-")}`);
}

/**
 * Null unless they are different cards, and no more than a hand.
 * @param {string} text
 */
function cardsIn(text) {
  try {
    const ids = readCards(text.replace(/[-+]/g, " "));
    return ids.length <= HAND_SIZE ? ids.map((id) => built.cards[id]) : null;
  } catch {
    return null;
  }
}

/**
 * Apps escape a link for an address or for HTML, and some do it twice.
 * @param {string} query
 */
function partsOf(query) {
  const decoded = query.replace(/%(?:25)*([2-7][0-9a-f])/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return decoded.split(/&(?:amp;|#0*38;|#x0*26;)*/i);
}

/**
 * @param {string | null} query
 * @returns {{ hand: string[] | null, idea: string[][] | null, picked: string[], options: Options,
 *   isBorrowed: boolean, unread: string[] }} `unread` has each part that was not understood.
 */
export function readQuery(query) {
  const unread = query === null ? [] : partsOf(query);
  /** @type {<Value>(name: string, read: (text: string) => Value) => Value | null} */
  const take = (name, read) => {
    const place = unread.findIndex((part) => part.startsWith(`${name}=`));
    const value = place < 0 ? null : read(withoutSentenceEnd(unread[place].slice(name.length + 1)));
    if (value) unread.splice(place, 1);
    return value || null;
  };
  /** @param {string} text */
  const handIn = (text) => {
    const cards = cardsIn(text);
    return cards?.length === HAND_SIZE ? cards : null;
  };
  const hand = take("hand", handIn);
  const tried = take("try", (text) =>
    handIn(text)?.every((card) => hand?.includes(card)) ? handIn(text) : null,
  );
  const options = {
    seat: take("seat", (text) => [1, 2, 3, 4].find((seat) => `${seat}` === text)) ?? null,
    objective:
      take("objective", (text) => built.objectives.find((each) => each === text)) ??
      STANDARD.objective,
    freeFourth: take("fourth", (text) => text === "free") ?? false,
  };
  return {
    hand,
    idea: tried && inGroups(tried),
    picked: take("pick", cardsIn) ?? [],
    options,
    isBorrowed: take("settings", (text) => text === "link") ?? false,
    unread,
  };
}
