// A match's course. Players are numbered from you, 0, in the order of play.

import { asText, attemptAt, cardsOf, freshSeed, GOAL, newTask } from "./tasks.js";

/**
 * @import { Tutor } from "../../engine/tutor.js"
 * @import { Attempt, Match, Preferences, Table } from "../store/format.js"
 * @typedef {Attempt & { table: Table }} PlayedDeal
 */

const PLAYERS = [0, 1, 2, 3];

/**
 * @param {Tutor} tutor
 * @param {Pick<Match, "seed" | "level" | "firstSeat" | "freeFourth">} match
 * @param {number} number How many deals it has had.
 * @returns {Match}
 */
export function dealt(tutor, { seed, level, firstSeat, freeFourth }, number) {
  const [hand, ...others] = tutor.deal(seed, { number });
  const task = newTask(hand, freeFourth);
  return { seed, level, firstSeat, ...task, number, others, stage: "arranging", turned: 0 };
}

/**
 * @param {Tutor} tutor
 * @param {Preferences} settings
 */
export function newMatch(tutor, { level, freeFourth }) {
  const seed = freshSeed();
  return dealt(tutor, { seed, level, freeFourth, firstSeat: 1 + (seed % 4) }, 0);
}

/**
 * A deal joins the history as soon as it is declared, so a reload cannot take it back.
 * @param {Match} match
 * @param {Attempt[]} history
 */
export function dealsOf(match, history) {
  return /** @type {PlayedDeal[]} */ (history.filter(({ table }) => table?.match === match.seed));
}

/**
 * @param {Tutor} tutor
 * @param {Match} match
 * @param {PlayedDeal[]} deals
 */
export function standingAfter(tutor, { firstSeat }, deals) {
  /** @param {(deal: PlayedDeal) => number} figure */
  const sum = (figure) => deals.reduce((total, deal) => total + figure(deal), 0);
  const sums = {
    deals: deals.length,
    totals: PLAYERS.map((player) => sum((deal) => deal.table.points[player])),
    expected: sum((deal) => deal.expected),
    loss: sum((deal) => deal.loss),
  };
  return { ...sums, ...tutor.standing({ ...sums, firstSeat }) };
}

/**
 * The engine's result for a deal, told by player and not by seat.
 * @param {Tutor} tutor
 * @param {(string | string[] | string[][])[]} arrangements A hand that is in no groups is a master's.
 * @param {number[]} seats
 */
export function refereed(tutor, arrangements, seats) {
  /** @param {number} seat */
  const playerIn = (seat) => seats.indexOf(seat);
  const deal = tutor.play(
    [1, 2, 3, 4].map((seat) => arrangements[playerIn(seat)]),
    GOAL,
  );
  return {
    players: seats.map((seat) => deal.seats[seat - 1]),
    tricks: deal.tricks.map(({ leader, winner, tied, points }) => ({
      leader: playerIn(leader),
      winner: playerIn(winner),
      tied: tied.map(playerIn),
      points,
    })),
  };
}

/**
 * How many more points you took than you would have against masters with the same cards.
 * @param {Tutor} tutor
 * @param {PlayedDeal[]} deals
 */
export function gainFromBots(tutor, deals) {
  const gains = deals.map(({ groups, table }) => {
    const hands = table.others.map((text) => text.replaceAll("|", ""));
    const [you] = refereed(tutor, [groups, ...hands], table.seats).players;
    return table.points[0] - you.points;
  });
  return gains.reduce((sum, gain) => sum + gain, 0);
}

/**
 * Your draft is final, and the bots arrange: each from its own hand alone.
 * @param {Tutor} tutor
 * @param {Match} match
 * @param {Attempt[]} history
 * @returns {{ match: Match, history: Attempt[] }}
 */
export function declared(tutor, match, history) {
  const { seed, level } = match;
  const attempt = attemptAt(tutor, match);
  const hands = match.others.map((hand) =>
    level === "master" ? hand : tutor.arrange(hand, { player: level, seed }),
  );
  const earlier = dealsOf(match, history);
  const { seats } = standingAfter(tutor, match, earlier);
  const { players } = refereed(tutor, [attempt.groups, ...hands], seats);
  const others = players.slice(1).map((each) => asText(cardsOf(each)));
  const points = players.map((each) => each.points);
  const deal = { ...attempt, table: { match: seed, level, seats, others, points, ends: false } };
  deal.table.ends = standingAfter(tutor, match, [...earlier, deal]).champion !== null;
  return { match: { ...match, stage: "tricks" }, history: [...history, deal] };
}
