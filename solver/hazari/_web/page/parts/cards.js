// Cards, to look at and to tap.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import { t } from "../language.js";
import { valueOn } from "../text/figures.js";

/**
 * @import { Attributes } from "../dom.js"
 * @typedef {{ spare?: boolean, moves?: boolean }} Marks
 */

export const SUITS = ["S", "H", "C", "D"]; // black and red in turn

/**
 * Highest first.
 * @param {string[]} cards
 * @param {"suit" | "value"} by
 */
export function sorted(cards, by) {
  const byValue = built.cards.filter((card) => cards.includes(card)).reverse();
  if (by === "value") return byValue;
  return SUITS.flatMap((suit) => byValue.filter((card) => card[1] === suit));
}

/**
 * @param {string} tag
 * @param {string} name
 * @param {Marks} marks
 * @param {Attributes} attributes
 */
function face(tag, name, { spare, moves }, attributes) {
  const label = [t.card(name), spare && t.spare, moves && t.moves].filter(Boolean).join(", ");
  const classes = [`suit-${name[1]}`, spare && "spare", moves && "moves"].filter(Boolean).join(" ");
  const own = { class: classes, "data-card": name, "aria-label": label };
  return html(`${tag}.card`, { ...own, ...attributes }, valueOn(name));
}

/**
 * @param {string} name
 * @param {Marks} marks
 */
export function card(name, marks = {}) {
  return face("span", name, marks, { role: "img" });
}

/**
 * @param {string} name
 * @param {string} place Which of its places on the screen this is.
 * @param {() => void} click
 * @param {Marks & { pressed?: boolean }} state
 * @param {Attributes} more
 */
export function cardButton(name, place, click, state = {}, more = {}) {
  const pressed = state.pressed === undefined ? null : String(state.pressed);
  const attributes = { type: "button", "data-key": `${place}-${name}`, "aria-pressed": pressed };
  return face("button", name, state, { ...attributes, click, ...more });
}

/**
 * A group to look at, with its spare last.
 * @param {string[]} cards
 * @param {string[]} moving
 */
export function groupOf(cards, moving = []) {
  const each = cards.map((name, at) =>
    card(name, { spare: at === 3, moves: moving.includes(name) }),
  );
  return html("span.cards", {}, each);
}

/**
 * A group for a screen reader.
 * @param {import("../../engine/types.js").PlayedGroup} group
 */
export function spoken({ type, cards }) {
  return `${t.types[type]}: ${cards.map(t.card).join(", ")}.`;
}

/** @param {number} count */
export function faceDown(count) {
  const backs = Array.from({ length: count }, () => html("span.card.back"));
  return html("span.cards", { role: "img", "aria-label": t.faceDown }, backs);
}

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * As a listener for keydown, this moves among an element's buttons by the arrow keys.
 * @param {KeyboardEvent} event
 */
export function arrowKeys(event) {
  const [across, down] = ARROWS[event.key] ?? [0, 0];
  if ((!across && !down) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const from = /** @type {HTMLButtonElement} */ (event.target);
  if (across) return buttons[buttons.indexOf(from) + across]?.focus();
  const here = from.getBoundingClientRect();
  const beyond = buttons
    .map((button) => ({ button, box: button.getBoundingClientRect() }))
    .filter(({ box }) => (box.top - here.top) * down > here.height / 2);
  /** @param {{ box: DOMRect }} other The next row always counts as nearer than the one after. */
  const distance = ({ box }) => 100 * Math.abs(box.top - here.top) + Math.abs(box.left - here.left);
  beyond.sort((one, other) => distance(one) - distance(other))[0]?.button.focus();
}
