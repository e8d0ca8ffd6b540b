// Arranging a hand by tapping, in a match or in practice.

import { typeOf } from "../../engine/results.js";
import { html } from "../dom.js";
import { hintFor } from "../game/hints.js";
import { cardsOf } from "../game/tasks.js";
import { t } from "../language.js";
import { SIZES } from "../store/format.js";
import { changeSettings, kept } from "../store/store.js";
import { ignoreSecondTap } from "../taps.js";
import { redraw, reveal, say } from "../view.js";
import { cardButton, sorted, spoken } from "./cards.js";
import { actions, button, clearButton, mainButton, offerUndo, table } from "./controls.js";
import { ruleCardOnRequest } from "./rule-card.js";
import { illegalLine } from "./verdict.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Task } from "../store/format.js"
 * @typedef {object} Arranging
 * @property {Tutor} tutor
 * @property {Task} task
 * @property {(changes: Partial<Task>, focus?: string) => void} keep
 */

const NONE_CHOSEN = { hand: "", group: 0 };
let chosen = NONE_CHOSEN;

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

/**
 * What the hints so far have told, and whether they have more to tell.
 * @param {{ tutor: Tutor, task: Task }} arranging
 */
function hintOn({ tutor, task }) {
  if (!task.hints) return { text: "", isSpent: false };
  const { best, isObvious, isLaidOut, clue } = hintFor(tutor, task);
  if (isLaidOut) return { text: t.thisIsBest, isSpent: true };
  const types = best.groups.map((group) => t.types[group.type]);
  const text =
    clue === undefined ? t.lookFor(types, isObvious) : t.bestPlays(best.groups[clue], clue + 1);
  return { text, isSpent: false };
}

/** @param {Arranging} arranging */
function giveClue({ keep }) {
  ignoreSecondTap();
  keep({ hints: 1 });
  say(document.querySelector(".hint")?.textContent ?? "");
  reveal(".hint");
}

/** @param {Arranging} arranging */
function showBest({ tutor, task, keep }) {
  const { best } = hintFor(tutor, task);
  const draft = cardsOf(best);
  ignoreSecondTap();
  offerUndo(task.hand.join(), task.draft, draft);
  keep({ hints: 2, draft });
  say(best.groups.map(spoken).join(" "));
  reveal(".advice", ".rows");
}

/**
 * A spent button is not `disabled`, which would take the keyboard's place away.
 * @param {Arranging} arranging
 * @param {boolean} isSpent
 */
function hintButton(arranging, isSpent) {
  const label = arranging.task.hints ? t.showBest : t.hint;
  const press = () => isSpent || (arranging.task.hints ? showBest : giveClue)(arranging);
  return button("hint", label, press, { "aria-disabled": isSpent && "true" });
}

/**
 * @param {Arranging} arranging
 * @param {string} label Of the button that makes the draft final.
 * @param {() => void} finish
 */
export function arranger(arranging, label, finish) {
  const { task, keep } = arranging;
  const { legal, whole } = statusOf(arranging);
  const sort = kept.settings.sort === "suit" ? "value" : "suit";
  const hint = hintOn(arranging);
  const advice = hint.text
    ? [html("p.help.hint", {}, hint.text), !legal && whole]
    : (whole ?? html("p.help", {}, t.arrangeHelp));
  const rows = SIZES.map((_, group) => groupRow(arranging, group));
  /** @param {string[][]} draft */
  const replace = (draft) => {
    chosen = NONE_CHOSEN;
    keep({ draft });
  };
  const felt = table(
    "arranger",
    null,
    html("ol.rows", {}, rows),
    tray(arranging),
    html("div.advice", {}, advice),
    actions(
      hintButton(arranging, hint.isSpent),
      button("sort", t.sortBy[sort], () => changeSettings({ sort })),
      clearButton(task.hand.join(), task.draft, [[], [], [], []], replace),
      mainButton("declare", label, finish, { disabled: !legal }),
    ),
  );
  return [felt, ...ruleCardOnRequest(task.freeFourth)];
}
