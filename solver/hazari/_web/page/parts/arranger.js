// Arranging a hand by tapping, in a match or in practice.

import { typeOf } from "../../engine/results.js";
import { html } from "../dom.js";
import { cardsOf, GOAL } from "../game/tasks.js";
import { t } from "../language.js";
import { SIZES } from "../store/format.js";
import { changeSettings, kept } from "../store/store.js";
import { ignoreSecondTap } from "../taps.js";
import { redraw, reveal, say } from "../view.js";
import { arrowKeys, cardButton, sorted, spoken } from "./cards.js";
import { actions, button, mainButton, table } from "./controls.js";
import { illegalLine } from "./verdict.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Task } from "../store/format.js"
 * @typedef {object} Arranging
 * @property {Tutor} tutor
 * @property {Task} task
 * @property {(changes: Partial<Task>, focus?: string) => void} keep
 */

let chosen = { hand: "", group: 0 };

/** @param {string[][]} draft */
function withRoom(draft) {
  return [0, 1, 2, 3].filter((group) => draft[group].length < SIZES[group]);
}

/**
 * Where the next card goes.
 * @param {Task} task
 */
function target({ hand, draft }) {
  const open = withRoom(draft);
  return chosen.hand === hand.join() && open.includes(chosen.group) ? chosen.group : open[0];
}

/**
 * Only a full group has one.
 * @param {Tutor} tutor
 * @param {string[][]} draft
 * @param {number} group
 */
function typeName(tutor, draft, group) {
  return draft[group].length < SIZES[group] ? "" : t.types[typeOf(tutor.rank(draft[group]))];
}

/**
 * @param {Arranging} arranging
 * @param {string} name
 */
function place({ tutor, task, keep }, name) {
  const group = target(task);
  const draft = task.draft.map((cards, each) => (each === group ? [...cards, name] : cards));
  const open = withRoom(draft);
  if (open.length === 1 && open[0] !== group) {
    const rest = task.hand.filter((card) => !draft.flat().includes(card));
    draft[open[0]] = [...draft[open[0]], ...rest]; // They have nowhere else to go.
  }
  const whole = statusOf({ tutor, task: { ...task, draft } }).whole?.textContent ?? "";
  say(`${t.card(name)}: ${t.group(group + 1)}. ${typeName(tutor, draft, group)} ${whole}`);
  keep({ draft: draft.map((cards) => sorted(cards, "value")) });
  if (whole) reveal(".arranger .actions", ".advice");
}

/**
 * @param {Arranging} arranging
 * @param {string} name
 */
function takeBack({ task, keep }, name) {
  const group = task.draft.findIndex((cards) => cards.includes(name));
  chosen = { hand: task.hand.join(), group };
  const draft = task.draft.map((cards) => cards.filter((card) => card !== name));
  keep({ draft }, `hand-${name}`);
  say(`${t.card(name)}: ${t.takenBack}`);
}

/**
 * @param {Arranging} arranging
 * @param {number} group
 */
function groupRow(arranging, group) {
  const { tutor, task } = arranging;
  const [cards, isTarget] = [task.draft[group], target(task) === group];
  const room = SIZES[group] - cards.length;
  const choose = () => {
    chosen = { hand: task.hand.join(), group };
    redraw();
  };
  const slots = html(
    "button.slots",
    {
      type: "button",
      "data-key": `group-${group}`,
      "aria-label": t.fillGroup(group + 1),
      "aria-pressed": String(isTarget),
      click: choose,
    },
    Array.from({ length: room }, () => html("span.card.slot")),
  );
  const placed = cards.map((name) => cardButton(name, "placed", () => takeBack(arranging, name)));
  return html(
    "li.row",
    { class: isTarget && "marked" },
    html(
      "div.about",
      {},
      html("span.label", {}, t.group(group + 1)),
      html("strong", {}, typeName(tutor, task.draft, group)),
    ),
    html("div.cards", {}, placed, room > 0 && slots),
  );
}

/** @param {Arranging} arranging */
function tray(arranging) {
  const { hand, draft } = arranging.task;
  const cards = sorted(hand, kept.settings.sort).map((name) => {
    const pressed = draft.flat().includes(name);
    return cardButton(name, "hand", () => (pressed ? takeBack : place)(arranging, name), {
      pressed,
    });
  });
  return html("div.spread.tray", { role: "group", "aria-label": t.yourCards }, cards);
}

/**
 * @param {{ tutor: Tutor, task: Task }} arranging
 * @returns {{ legal: boolean, whole: HTMLElement | null }} `whole` speaks of a full draft.
 */
function statusOf({ tutor, task }) {
  if (withRoom(task.draft).length) return { legal: false, whole: null };
  const { groups, legal } = tutor.declare(task.draft);
  return { legal, whole: legal ? html("p.help", {}, t.legal) : illegalLine(groups) };
}

/** @param {Arranging} arranging */
function bestOf({ tutor, task }) {
  return tutor.solve(task.hand, { ...GOAL, top: 1 }).arrangements[0];
}

/** @param {Arranging} arranging */
function hintText(arranging) {
  return t.lookFor(bestOf(arranging).groups.map((group) => t.types[group.type]));
}

/**
 * The first names the best split's types, and the second lays it out.
 * @param {Arranging} arranging
 */
function hint(arranging) {
  const { task, keep } = arranging;
  const best = bestOf(arranging);
  ignoreSecondTap();
  keep(task.hints ? { hints: 2, draft: cardsOf(best) } : { hints: 1 });
  say(task.hints ? best.groups.map(spoken).join(" ") : hintText(arranging));
  reveal(task.hints ? ".rows" : ".advice");
}

/** @param {Arranging} arranging */
function clear({ keep }) {
  keep({ draft: [[], [], [], []] });
  say(t.cleared);
}

/**
 * @param {Arranging} arranging
 * @param {string} label Of the button that makes the draft final.
 * @param {() => void} finish
 */
export function arranger(arranging, label, finish) {
  const { task } = arranging;
  const { legal, whole } = statusOf(arranging);
  const sort = kept.settings.sort === "suit" ? "value" : "suit";
  const help = html("p.help", {}, task.hints ? hintText(arranging) : t.arrangeHelp);
  const rows = SIZES.map((_, group) => groupRow(arranging, group));
  const felt = table(
    "arranger",
    null,
    html("ol.rows", {}, rows),
    tray(arranging),
    html("div.advice", {}, whole ?? help),
    actions(
      button("hint", task.hints ? t.showBest : t.hint, () => hint(arranging)),
      button("sort", t.sortBy[sort], () => changeSettings({ sort })),
      button("clear", t.clear, () => clear(arranging)),
      mainButton("declare", label, finish, { disabled: !legal }),
    ),
  );
  felt.addEventListener("keydown", arrowKeys);
  return felt;
}
