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

/** @type {Map<string, any>} By owner, until it has cards again. */
const cleared = new Map();

/**
 * Once it has cleared some cards, it offers to bring them back.
 * @template {(string | string[])[]} Cards
 * @param {string} owner Whose cards they are.
 * @param {Cards} cards
 * @param {Cards} none
 * @param {(cards: Cards) => void} put
 */
export function clearButton(owner, cards, none, put) {
  const isEmpty = cards.flat().length === 0;
  if (!isEmpty) cleared.delete(owner);
  const canUndo = isEmpty && cleared.has(owner);
  const press = () => {
    if (!isEmpty) cleared.set(owner, cards);
    ignoreSecondTap();
    put(canUndo ? cleared.get(owner) : none);
    say(canUndo ? t.undone : t.cleared);
  };
  return button("clear", canUndo ? t.undo : t.clear, press);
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

/**
 * @param {boolean} freeFourth
 * @param {(changes: { freeFourth: boolean }) => void} choose
 */
export function fourthChoice(freeFourth, choose) {
  /** @type {[boolean, string][]} */
  const options = [
    [false, t.weakest],
    [true, t.free],
  ];
  return choice("free", t.fourth, options, freeFourth, (value) => choose({ freeFourth: value }));
}
