// Buttons, headings, panels and choices.

import { html } from "../dom.js";
import { t } from "../language.js";
import { ignoreSecondTap } from "../taps.js";
import { HEADING, say } from "../view.js";
import { arrowKeys } from "./cards.js";

/** @import { Attributes, Content } from "../dom.js" */

/**
 * @param {string} key
 * @param {Content} label
 * @param {() => void} click
 * @param {Attributes} more
 */
export function button(key, label, click, more = {}) {
  return html("button.button", { type: "button", "data-key": key, click, ...more }, label);
}

/** @type {typeof button} */
export function mainButton(key, label, click, more = {}) {
  return button(key, label, click, { class: "main", ...more });
}

/** @typedef {(string | string[])[]} Cards */

/** @type {Map<string, { before: any, after: string }>} By owner, until its cards change again. */
const undoable = new Map();

/**
 * For a tap that replaces some cards all at once. The owner's `clearButton` then brings them back.
 * @param {string} owner Whose cards they are.
 * @param {Cards} before
 * @param {Cards} after
 */
export function offerUndo(owner, before, after) {
  if (before.flat().length) undoable.set(owner, { before, after: JSON.stringify(after) });
}

/**
 * @template {Cards} Held
 * @param {string} owner
 * @param {Held} cards
 * @param {Held} none
 * @param {(cards: Held) => void} put
 */
export function clearButton(owner, cards, none, put) {
  if (undoable.get(owner)?.after !== JSON.stringify(cards)) undoable.delete(owner);
  const before = undoable.get(owner)?.before;
  const press = () => {
    if (!before) offerUndo(owner, cards, none);
    ignoreSecondTap();
    put(before ?? none);
    say(before ? t.undone : t.cleared);
  };
  return button("clear", before ? t.undo : t.clear, press);
}

/** @param {Content[]} buttons */
export function actions(...buttons) {
  return html("div.actions", {}, ...buttons);
}

/**
 * Four groups on the felt. A phone on its side has them on the left, and the rest on the right.
 * @param {string} kind
 * @param {Content} above
 * @param {Content} groups
 * @param {Content[]} below
 */
export function table(kind, above, groups, ...below) {
  const rest = html("div.column", {}, ...below);
  return html(`div.${kind}.table.felt`, { keydown: arrowKeys }, above, groups, rest);
}

/**
 * @param {string} title
 * @param {Content} [aside]
 */
export function heading(title, aside) {
  const h1 = html("h1", { "data-key": HEADING, tabindex: -1 }, title);
  return html("div.heading", {}, h1, aside && html("p", {}, aside));
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function panel(title, ...content) {
  return html("section.panel", {}, html("h2", {}, title), ...content);
}

/**
 * Side by side where there is room.
 * @param {Content} first
 * @param {Content} second
 */
export function columns(first, second) {
  return html("div.columns", {}, html("div.column", {}, first), html("div.column", {}, second));
}

/** @param {number} share From 0 to 1. The figure itself must stand beside it. */
export function bar(share) {
  return html("span.bar", { "--share": Math.min(share, 1), "aria-hidden": "true" });
}

/**
 * @template Value
 * @param {string} name
 * @param {string} legend
 * @param {[Value, string][]} options Each with its label.
 * @param {Value} chosen
 * @param {(value: Value) => void} choose
 */
export function choice(name, legend, options, chosen, choose) {
  const labels = options.map(([value, label]) => {
    /** @param {{ target: HTMLElement }} event */
    const change = ({ target }) => {
      target.focus({ preventScroll: true }); // Safari does not, at a tap.
      choose(value);
    };
    const state = { checked: value === chosen, change };
    const input = html("input", { type: "radio", name, "data-key": `${name}-${value}`, ...state });
    return html("label", {}, input, html("span", {}, label));
  });
  return html("fieldset.choice", {}, html("legend", {}, legend), html("div", {}, labels));
}
