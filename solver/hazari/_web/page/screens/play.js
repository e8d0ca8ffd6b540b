// Play: a match against three bots, a stage at a time.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import {
  dealsOf,
  dealt,
  declared,
  gainFromBots,
  newMatch,
  refereed,
  standingAfter,
} from "../game/match.js";
import { t } from "../language.js";
import { arranger } from "../parts/arranger.js";
import { card } from "../parts/cards.js";
import { actions, button, choice, columns, heading, mainButton } from "../parts/controls.js";
import { fourthChoice } from "../parts/fourth.js";
import { matchHeading } from "../parts/scores.js";
import { graded } from "../parts/verdict.js";
import { LEVELS } from "../store/format.js";
import { change, changeSettings, kept } from "../store/store.js";
import { trouble, tutorFor, withTutor } from "../tutors.js";
import { HEADING } from "../view.js";
import { result } from "./result.js";
import { tricksStage } from "./tricks.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { PlayedDeal } from "../game/match.js"
 * @import { Match } from "../store/format.js"
 * @typedef {(tutor: Tutor, match: Match, deals: PlayedDeal[]) => import("../dom.js").Part[]} Stage
 */

export function playScreen() {
  const { match, history } = kept;
  if (!match) return setUp();
  const stages = { arranging, tricks: tricksStage, graded: gradedStage, over };
  const deals = dealsOf(match, history);
  return withTutor(match.freeFourth, (tutor) => {
    const leaving = button("leave", t.leave, () => leave(tutor, match, deals), { class: "plain" });
    return [
      ...stages[match.stage](tutor, match, deals),
      match.stage !== "over" && actions(leaving),
    ];
  });
}

/**
 * A match that was over may go on, if the site now plays to a higher target.
 * @type {Stage}
 */
function over(tutor, match, deals) {
  const standing = standingAfter(tutor, match, deals);
  const { champion } = standing;
  if (champion === null) return gradedStage(tutor, match, deals);
  const fromBots = match.level === "master" ? null : gainFromBots(tutor, deals);
  const title = matchHeading(match, standing.totals, t.champion(champion));
  return [title, ...result(standing, deals, fromBots)];
}

/**
 * A match that is decided is left by way of its result.
 * @type {(...given: Parameters<Stage>) => void}
 */
function leave(tutor, match, deals) {
  const isDecided = standingAfter(tutor, match, deals).champion !== null;
  if (isDecided) change({ match: { ...match, stage: "over" } }, HEADING);
  else if (confirm(t.reallyLeave)) change({ match: null }, HEADING);
}

function setUp() {
  const { level, freeFourth } = kept.settings;
  const tutor = tutorFor(freeFourth);
  const start = () => tutor && change({ match: newMatch(tutor, kept.settings) }, HEADING);
  const fan = ["AC", "KD", "QS", "JH"].map((name) => card(name));
  /** @type {[typeof level, string][]} */
  const levels = LEVELS.map((each) => [each, t.levels[each]]);
  return [
    trouble(freeFourth, changeSettings),
    heading(t.playTitle),
    columns(
      html(
        "div.felt",
        {},
        html("div.fan", { "aria-hidden": "true" }, fan),
        html("p", {}, t.playAbout(built.settings.target)),
      ),
      html(
        "div.panel",
        {},
        choice("level", t.level, levels, level, (value) => changeSettings({ level: value })),
        html("p.help", {}, t.levelsAbout[level]),
        fourthChoice(freeFourth, changeSettings),
        actions(mainButton("start", t.start, start, { disabled: !tutor })),
      ),
    ),
  ];
}

/** @type {Stage} */
function arranging(tutor, match, deals) {
  const { totals, seats } = standingAfter(tutor, match, deals);
  /** @type {(changes: Partial<Match>, focus?: string) => void} */
  const keep = (changes, focus) => change({ match: { ...match, ...changes } }, focus);
  const declare = () => change(declared(tutor, match, kept.history), HEADING);
  const facts = [t.yourTurn(seats[0]), match.freeFourth && t.freeFourth];
  return [
    matchHeading(match, totals, t.deal(match.number + 1), ...facts),
    ...arranger({ tutor, task: match, keep }, t.declare, declare),
  ];
}

/**
 * Why a match that has no winner goes on, if someone has reached the target.
 * @param {number[]} totals
 */
function sharedLead(totals) {
  const most = Math.max(...totals);
  const leaders = [...totals.keys()].filter((player) => totals[player] === most);
  return most >= built.settings.target && html("p.outcome", {}, t.sharedLead(leaders));
}

/** @type {Stage} */
function gradedStage(tutor, match, deals) {
  const deal = deals[deals.length - 1];
  const { totals, champion } = standingAfter(tutor, match, deals);
  const [you] = refereed(tutor, [deal.groups, ...deal.table.others], deal.table.seats).players;
  const goOn = () => {
    /** @type {Match} */
    const next =
      champion === null ? dealt(tutor, match, match.number + 1) : { ...match, stage: "over" };
    change({ match: next }, HEADING);
  };
  return [
    matchHeading(match, totals, t.deal(match.number + 1), t.youTook(you.tricks, you.points)),
    graded(
      tutor,
      deal,
      champion === null && sharedLead(totals),
      actions(mainButton("next", champion === null ? t.nextDeal : t.seeResult, goOn)),
    ),
  ];
}
