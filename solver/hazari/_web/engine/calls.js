// Each call checks its input, puts it on the desk, calls the module and reads the answer.

import { built } from "./built.js";
import { checkEachHand, checkSameCards } from "./guard.js";
import * as input from "./input.js";
import { blaming, checkedOptions, HAND_SIZE, HazariError, wholeNumber } from "./input.js";
import * as results from "./results.js";
import { arrangementAt, FOUR, groupsAt, idsAt, namesOf, reasonAt } from "./results.js";

/**
 * @import { Machine } from "./machine.js"
 * @import { Goal, Hazari } from "./types.js"
 */
/**
 * @template {keyof Hazari} Name
 * @typedef {(machine: Machine, ...given: Parameters<Hazari[Name]>) => ReturnType<Hazari[Name]>} Call
 */

const NO_CARD = 255;

/**
 * @param {Machine} machine
 * @returns {Hazari}
 */
export function solverOn(machine) {
  return {
    solve: solve.bind(null, machine),
    solveMany: solveMany.bind(null, machine),
    arrange: arrange.bind(null, machine),
    review: review.bind(null, machine),
    play: play.bind(null, machine),
    rank: rank.bind(null, machine),
    deal: deal.bind(null, machine),
  };
}

/** @param {Goal} goal */
function numbersOf({ objective = "tricks", seat = null }) {
  return {
    objective: input.placeAmong("objective", objective, built.objectives),
    seat: seat === null ? 0 : wholeNumber("seat", seat, 1, 4),
  };
}

/**
 * @param {Machine} machine
 * @param {number[]} ids A short row is filled out with what is no card.
 */
function putCards({ desk }, ids) {
  desk.cards.fill(NO_CARD, 0, HAND_SIZE).set(ids);
}

/**
 * The text from which Python, too, takes a random stream.
 * @param {Machine} machine
 * @param {string} purpose
 * @param {unknown} seed
 */
function putLabel({ desk }, purpose, seed) {
  const label = `('${purpose}', ${input.checkedSeed(seed)})\0`;
  desk.label.set(Array.from(label, (letter) => letter.charCodeAt(0)));
}

/**
 * @param {Machine} machine
 * @param {number[]} ids
 * @param {number} rows How many arrangements of that hand the answer has.
 */
function checkRows(machine, ids, rows) {
  for (let row = 0; row < rows; row++) checkSameCards(idsAt(machine, row), ids);
}

/** @param {number[]} ids */
function highestFirst(ids) {
  return namesOf([...ids].sort((one, other) => other - one));
}

/** @type {Call<"solve">} */
function solve(machine, hand, options) {
  const { ids } = input.readHolding(hand);
  const given = checkedOptions(options, ["objective", "seat", "top", "ranked"]);
  const goal = numbersOf(given);
  const { top = built.defaultTop, ranked = false } = given;
  wholeNumber("top", top, 1, built.mostTop);
  input.checkedSwitch("ranked", ranked);
  putCards(machine, ids);
  // The runner-up is measured even when it is not shown, for the lead.
  machine.call("choose", { ...goal, top: Math.max(top, 2), ranked: Number(ranked), count: 0 });
  const { listed, legal, behind, percentile } = machine.desk;
  checkRows(machine, ids, listed[0] + 1);
  const shown = { length: Math.min(top, listed[0]) };
  return {
    ...results.settingsOf(machine, goal.objective),
    hand: highestFirst(ids),
    seat: goal.seat || null,
    partitions: built.partitions,
    legal_partitions: legal[0],
    arrangements: Array.from(shown, (_, row) => arrangementAt(machine, row)),
    lead: listed[0] > 1 ? behind[1] : null,
    lead_margin: null,
    too_close: false,
    ranked,
    percentile: percentile[0],
    greedy: arrangementAt(machine, listed[0]),
    gain: behind[listed[0]],
    gain_margin: null,
  };
}

/** @type {Call<"solveMany">} */
function solveMany(machine, ids, options) {
  const total = input.countHands(ids);
  const goal = numbersOf(checkedOptions(options, ["objective", "seat"]));
  const { desk } = machine;
  const solved = {
    cards: new Uint8Array(HAND_SIZE * total),
    ranks: new Int16Array(4 * total),
    expected_tricks: new Float64Array(total),
    expected_points: new Float64Array(total),
  };
  for (let first = 0; first < total; first += built.rows) {
    const count = Math.min(built.rows, total - first);
    desk.cards.set(ids.subarray(HAND_SIZE * first, HAND_SIZE * (first + count)));
    input.checkHands(desk.cards, count, first); // the copy, which no other thread can change
    machine.call("solve_many", { ...goal, count });
    checkEachHand(desk.laid_out, desk.cards.subarray(0, HAND_SIZE * count));
    solved.cards.set(desk.laid_out.subarray(0, HAND_SIZE * count), HAND_SIZE * first);
    solved.ranks.set(desk.ranks.subarray(0, 4 * count), 4 * first);
    solved.expected_tricks.set(results.expectedOf(machine, "tricks").subarray(0, count), first);
    solved.expected_points.set(results.expectedOf(machine, "points").subarray(0, count), first);
  }
  return solved;
}

/** @type {Call<"arrange">} */
function arrange(machine, hand, options) {
  const { ids } = input.readHolding(hand);
  const { player = "master", seed = 0 } = checkedOptions(options, ["player", "seed"]);
  const place = input.placeAmong("player", player, built.players);
  putLabel(machine, player === "random" ? built.streams.random : player, seed);
  putCards(machine, ids);
  machine.call("arrange", { player: place });
  checkRows(machine, ids, 1);
  return groupsAt(machine, 0).map((group) => group.cards);
}

/**
 * @param {number[]} own
 * @param {unknown} against
 */
function readRival(own, against) {
  const ids = input.readArrangement(against);
  const extra = highestFirst(ids.filter((id) => !own.includes(id))).join(" ");
  const missing = highestFirst(own.filter((id) => !ids.includes(id))).join(" ");
  if (extra) throw new HazariError(`it must be the same hand, but has ${extra} for ${missing}`);
  return ids;
}

/** @type {Call<"review">} */
function review(machine, groups, options) {
  const ids = input.readArrangement(groups);
  const { against = null, ...given } = checkedOptions(options, ["against", "objective", "seat"]);
  const goal = numbersOf(given);
  const rival = against === null ? null : blaming("against", () => readRival(ids, against));
  putCards(machine, [...ids, ...(rival ?? [])]);
  machine.call("choose", { ...goal, top: 1, ranked: 0, count: rival ? 2 : 1 });
  const [own, other] = [2, 3]; // the rows after the best and the greedy one
  checkRows(machine, ids, 1 + (rival ? other : own));
  if (rival && reasonAt(machine, other)) {
    throw new HazariError(`against: ${reasonAt(machine, other)}`);
  }
  const { behind, grades, difference } = machine.desk;
  const reason = reasonAt(machine, own);
  return {
    ...results.settingsOf(machine, goal.objective),
    hand: highestFirst(ids),
    seat: goal.seat || null,
    legal: !reason,
    reason,
    yours: reason ? null : arrangementAt(machine, own),
    best: arrangementAt(machine, 0),
    loss: reason ? null : behind[own],
    loss_margin: null,
    grade: reason ? null : built.grades[grades[own]],
    against: rival && arrangementAt(machine, other),
    difference: rival && !reason ? difference[0] : null,
    difference_margin: null,
  };
}

/** @param {unknown} hands */
function readDeal(hands) {
  if (!Array.isArray(hands) || hands.length !== 4) {
    throw new HazariError("a deal is an array of four hands");
  }
  const holdings = FOUR.map((seat) =>
    blaming(`seat ${seat + 1}`, () => input.readHolding(hands[seat])),
  );
  blaming("in two hands", () => input.distinct(holdings.flatMap(({ ids }) => ids)));
  return holdings;
}

/**
 * @param {Machine} machine
 * @param {number[]} ids
 * @param {{ objective: number, seat: number }} goal
 */
function bestOrder(machine, ids, goal) {
  putCards(machine, ids);
  machine.call("solve_many", { ...goal, count: 1 });
  checkRows(machine, ids, 1);
  return idsAt(machine, 0);
}

/** @type {Call<"play">} */
function play(machine, hands, options) {
  const holdings = readDeal(hands);
  const goal = numbersOf(checkedOptions(options, ["objective"]));
  const rows = holdings.map(({ ids, arranged }) =>
    arranged ? ids : bestOrder(machine, ids, goal),
  );
  putCards(machine, rows.flat());
  machine.call("play", { count: 4 });
  checkEachHand(machine.desk.laid_out, rows.flat());
  for (const seat of FOUR) {
    const reason = reasonAt(machine, seat);
    if (reason) throw new HazariError(`seat ${seat + 1}: ${reason}`);
  }
  const { leaders, winners, pots, tied, tricks, points } = machine.desk;
  return {
    ...results.settingsOf(machine, goal.objective),
    tricks: FOUR.map((trick) => ({
      leader: leaders[trick] + 1,
      winner: winners[trick] + 1,
      points: pots[trick],
      tied: FOUR.filter((seat) => tied[4 * trick + seat]).map((seat) => seat + 1),
    })),
    seats: FOUR.map((seat) => ({
      groups: groupsAt(machine, seat),
      tricks: tricks[seat],
      points: points[seat],
      solved: !holdings[seat].arranged,
    })),
  };
}

/** @type {Call<"rank">} */
function rank(machine, cards) {
  const ids = input.readCards(cards);
  if (ids.length !== 3 && ids.length !== 4) {
    throw new HazariError(`a group has 3 or 4 cards, not ${ids.length}`);
  }
  putCards(machine, ids);
  machine.call("rank");
  return machine.desk.ranks[0];
}

/** @type {Call<"deal">} */
function deal(machine, seed = 0, options = undefined) {
  const { number = 0, holding } = checkedOptions(options, ["number", "holding"]);
  const held = blaming("holding", () => input.readCards(holding ?? []));
  if (held.length > HAND_SIZE) {
    throw new HazariError(`holding: a hand has ${HAND_SIZE} cards, not ${held.length}`);
  }
  putLabel(machine, built.streams.deal, seed);
  putCards(machine, held);
  machine.call("deal", { number: wholeNumber("number", number, 0, built.mostDeals - 1) });
  const stillHeld = idsAt(machine, 0).filter((id) => held.includes(id));
  checkSameCards(stillHeld, held);
  checkSameCards(machine.desk.laid_out, [...built.cards.keys()]);
  return FOUR.map((seat) => namesOf(idsAt(machine, seat)));
}
