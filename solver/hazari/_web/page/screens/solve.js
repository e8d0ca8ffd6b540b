// Solve: tapping in a hand, and from the thirteenth card on its answer.

import { built } from "../../engine/built.js";
import { address, go, stay } from "../address.js";
import { html } from "../dom.js";
import { freshSeed } from "../game/tasks.js";
import { t } from "../language.js";
import { answerAddress, pickingAddress, readQuery } from "../links.js";
import { alertBox } from "../notices.js";
import { arrowKeys, card, cardButton, SUITS, sorted } from "../parts/cards.js";
import { actions, button, clearButton, columns, heading, mainButton } from "../parts/controls.js";
import { changeSettings, kept } from "../store/store.js";
import { clickAsTheFingerLifts } from "../taps.js";
import { trouble, tutorFor } from "../tutors.js";
import { reveal, say } from "../view.js";
import { answerWhenReady, rehearse } from "./answer.js";
import { optionsPanel } from "./options.js";

/**
 * @import { Options } from "../links.js"
 * @typedef {object} Picking
 * @property {string[]} picked
 * @property {Options | null} borrowed The settings of someone's link, in place of your own.
 */

const LONGEST_QUOTE = 24; // letters

export function solveScreen() {
  const { screen, query } = address();
  const { hand, idea, picked, options, isBorrowed, unread } = readQuery(query);
  const doubt = unread.length > 0 && alertBox("unread", t.unread(unread.map(brief)));
  if (hand) return [doubt, answerWhenReady({ hand, idea, ...options })];
  const isPicking = picked.length > 0 || isBorrowed;
  const isMangled = (query !== null && !isPicking) || !["", "solve"].includes(screen);
  const picking = { picked, borrowed: isBorrowed ? options : null };
  return [isMangled ? alertBox("mangled", t.mangled) : doubt, picker(picking)];
}

/** @param {string} part Of an address. It is empty after an & that nothing follows. */
function brief(part) {
  return part.length > LONGEST_QUOTE ? `${part.slice(0, LONGEST_QUOTE)}…` : part || "&";
}

/** @param {Picking} picking */
function solve({ picked, borrowed }) {
  go(answerAddress({ ...(borrowed ?? kept.settings), hand: sorted(picked, "value") }), {
    isOwn: !borrowed,
  });
}

/**
 * @param {Picking} picking
 * @param {string} name
 */
function tap({ picked, borrowed }, name) {
  const cards = picked.includes(name) ? picked.filter((each) => each !== name) : [...picked, name];
  if (cards.length > 13) {
    say(t.handIsFull);
    return reveal(".picker .help");
  }
  if (cards.length === 13) return solve({ picked: cards, borrowed });
  stay(pickingAddress(cards, borrowed));
  say(t.picked(cards.length));
}

/**
 * Each suit is one stop for Tab, and the arrow keys do the rest.
 * @param {Picking} picking
 * @param {string} suit
 */
function suitRow(picking, suit) {
  const { picked } = picking;
  const names = built.cards.filter((name) => name[1] === suit).reverse();
  const pointerup = picked.length === 12 && clickAsTheFingerLifts;
  const cards = names.map((name, place) => {
    const [state, more] = [
      { pressed: picked.includes(name) },
      { tabindex: place > 0 && -1, pointerup },
    ];
    return cardButton(name, "pack", () => tap(picking, name), state, more);
  });
  return html("div.spread", { role: "group", "aria-label": t.suits[suit] }, cards);
}

/** @param {string[]} picked */
function handSoFar(picked) {
  const slots = Array.from({ length: 13 - picked.length }, () => html("span.card.slot"));
  const cards = sorted(picked, "value").map((name) => card(name));
  return html("div.so-far", { role: "group", "aria-label": t.yourCards }, cards, slots);
}

/** @param {Picking} picking */
function picker(picking) {
  const { picked, borrowed } = picking;
  const options = borrowed ?? kept.settings;
  /** @param {Partial<Options>} changes */
  const choose = (changes) =>
    borrowed ? stay(pickingAddress(picked, { ...borrowed, ...changes })) : changeSettings(changes);
  const tutor = tutorFor(options.freeFourth);
  if (tutor) rehearse(tutor, options);
  const rows = SUITS.map((suit) => suitRow(picking, suit));
  const random = () => tutor && solve({ picked: tutor.deal(freshSeed())[0], borrowed });
  const isFull = picked.length === 13;
  const felt = html(
    "div.felt.picker",
    {},
    handSoFar(picked),
    html("div.pack", { keydown: arrowKeys }, rows),
    actions(
      isFull
        ? mainButton("answer", t.showAnswer, () => solve(picking))
        : button("random", t.randomHand, random, { disabled: !tutor }),
      clearButton("picker", picked, [], (cards) => stay(pickingAddress(cards, borrowed))),
    ),
    isFull && html("p.help", {}, t.handIsFull),
  );
  return [
    trouble(options.freeFourth, choose),
    heading(t.pickTitle, t.picked(picked.length)),
    columns(felt, optionsPanel(options, choose, Boolean(borrowed))),
  ];
}
