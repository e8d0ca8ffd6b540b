// Solve: tapping in a hand, and from the thirteenth card on its answer.

import { built } from "../../engine/built.js";
import {
  address,
  answerAddress,
  cardsIn,
  go,
  pickingAddress,
  questionIn,
  stay,
} from "../address.js";
import { fixed, html } from "../dom.js";
import { freshSeed } from "../game/tasks.js";
import { t } from "../language.js";
import { arrowKeys, card, cardButton, SUITS, sorted } from "../parts/cards.js";
import { actions, button, columns, heading, mainButton } from "../parts/controls.js";
import { changeSettings, kept } from "../store/store.js";
import { clickAsTheFingerLifts } from "../taps.js";
import { trouble, tutorFor, withTutor } from "../tutors.js";
import { afterPaint, reveal, say } from "../view.js";
import { answer } from "./answer.js";
import { optionsPanel } from "./options.js";

const ANY_HAND = "AS KS KD JS TC 9S 9H 7S 5S 5H 5C 4S 2D".split(" ");
// A browser optimises the search after a few runs, which should not be while an answer is drawn.
const WARM_UPS = 8;

let rehearsedIn = ""; // a language

export function solveScreen() {
  const { screen, query } = address();
  const question = questionIn(query);
  if (question) return withTutor(question.freeFourth, (tutor) => answer(tutor, question));
  const picked = cardsIn(query.get("pick") ?? "");
  const isStray =
    [...query.keys()].some((key) => key !== "pick") || !["", "solve"].includes(screen);
  if (picked && picked.length <= 13 && !isStray) return picker(picked);
  const message = html("p", { role: "alert" }, t.mangled);
  return [html("div.notice", { "data-notice": "mangled" }, message), ...picker([])];
}

/** @param {string[]} hand */
function solve(hand) {
  go(answerAddress({ ...kept.settings, hand: sorted(hand, "value") }));
}

/**
 * @param {string[]} picked
 * @param {string} name
 */
function tap(picked, name) {
  const cards = picked.includes(name) ? picked.filter((each) => each !== name) : [...picked, name];
  if (cards.length > 13) {
    say(t.handIsFull);
    return reveal(".picker .help");
  }
  if (cards.length === 13) return solve(cards);
  stay(pickingAddress(cards));
  say(t.picked(cards.length));
}

/**
 * Each suit is one stop for Tab, and the arrow keys do the rest.
 * @param {string[]} picked
 * @param {string} suit
 */
function suitRow(picked, suit) {
  const names = built.cards.filter((name) => name[1] === suit).reverse();
  const cards = names.map((name) =>
    cardButton(name, "pack", () => tap(picked, name), { pressed: picked.includes(name) }),
  );
  for (const each of cards.slice(1)) each.tabIndex = -1;
  if (picked.length === 12) cards.forEach(clickAsTheFingerLifts);
  return html("div.spread", { role: "group", "aria-label": t.suits[suit] }, cards);
}

/** @param {string[]} picked */
function handSoFar(picked) {
  const slots = Array.from({ length: 13 - picked.length }, () => html("span.card.slot"));
  const cards = sorted(picked, "value").map((name) => card(name));
  return html("div.so-far", { role: "group", "aria-label": t.yourCards }, cards, slots);
}

/**
 * Lays an answer out unseen, while the player is still looking for the first card. A browser's first
 * takes three times as long as its second, in compiling code and finding fonts.
 * @param {import("../../engine/tutor.js").Tutor} tutor
 */
function rehearse(tutor) {
  if (rehearsedIn === t.code) return;
  rehearsedIn = t.code;
  const { objective } = kept.settings;
  afterPaint(() => {
    if (!document.querySelector(".picker")) return;
    for (let turn = 0; turn < WARM_UPS; turn++) tutor.solve(ANY_HAND, { objective });
    const stage = html("div", {}, answer(tutor, { ...kept.settings, hand: ANY_HAND }));
    fixed("main").append(stage);
    stage.getBoundingClientRect();
    stage.remove();
  });
}

/** @param {string[]} picked */
function picker(picked) {
  const tutor = tutorFor(kept.settings.freeFourth);
  if (tutor) rehearse(tutor);
  const rows = SUITS.map((suit) => suitRow(picked, suit));
  const random = () => tutor && solve(tutor.deal(freshSeed())[0]);
  const isFull = picked.length === 13;
  const buttons = actions(
    isFull
      ? mainButton("answer", t.showAnswer, () => solve(picked))
      : button("random", t.randomHand, random, { disabled: !tutor }),
    button("clear", t.clear, () => stay(pickingAddress([]))),
  );
  const pack = html("div.pack", { keydown: arrowKeys }, rows);
  return [
    trouble(kept.settings.freeFourth),
    heading(t.pickTitle, t.picked(picked.length)),
    columns(
      html(
        "div.felt.picker",
        {},
        handSoFar(picked),
        pack,
        buttons,
        isFull && html("p.help", {}, t.handIsFull),
      ),
      optionsPanel(kept.settings, changeSettings),
    ),
  ];
}
