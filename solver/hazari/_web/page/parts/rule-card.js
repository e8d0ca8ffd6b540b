// The rule card for each kind of fourth.

import { html } from "../dom.js";
import { t } from "../language.js";
import { redraw, reveal } from "../view.js";
import { actions, button, panel } from "./controls.js";

let isOpen = false;

/** @param {boolean} freeFourth */
export function ruleCard(freeFourth) {
  const { rules, worth } = freeFourth ? t.freeCard : t.standardCard;
  const list = rules.map((rule) => html("li", {}, rule));
  return panel(
    t.ruleCard,
    html("p", {}, t.ruleCardAbout),
    html("ol.rule-card", {}, list),
    html("p.quiet", {}, worth),
  );
}

/**
 * For use while arranging. It is no hint, as a player can take it to the table.
 * @param {boolean} freeFourth
 */
export function ruleCardOnRequest(freeFourth) {
  const toggle = () => {
    isOpen = !isOpen;
    redraw();
    reveal(".rule-card");
  };
  const state = { class: "plain", "aria-expanded": String(isOpen) };
  return [actions(button("rule-card", t.ruleCard, toggle, state)), isOpen && ruleCard(freeFourth)];
}
