// Your loss over time.

import { html, svg } from "../dom.js";
import { t } from "../language.js";

/** @import { Attempt } from "../store/format.js" */

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [320, 150, 30, 10, 126];
const MOST_DOTS = 50; // Beyond that, a dot is the mean of several hands.
const SMOOTHING = 8; // dots

/** @param {number[]} values */
function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** @param {number[]} losses */
function dotsOf(losses) {
  const count = Math.min(MOST_DOTS, losses.length);
  /** @param {number} dot */
  const start = (dot) => Math.floor((dot * losses.length) / count);
  return Array.from({ length: count }, (_, dot) => mean(losses.slice(start(dot), start(dot + 1))));
}

/**
 * @param {Attempt} attempt
 * @param {number} x
 * @param {string} anchor
 */
function dateLabel({ time }, x, anchor) {
  const date = new Date(time).toLocaleDateString(t.code, { dateStyle: "medium" });
  return svg("text", { x, y: HEIGHT - 5, "text-anchor": anchor }, date);
}

/** @param {Attempt[]} attempts Two or more, oldest first. */
function chart(attempts) {
  const dots = dotsOf(attempts.map((attempt) => attempt.loss));
  const most = 10 * Math.ceil(Math.max(1, ...dots) / 10);
  /** @param {number} dot */
  const x = (dot) => LEFT + 6 + (dot * (WIDTH - LEFT - 12)) / (dots.length - 1);
  /** @param {number} loss */
  const y = (loss) => BOTTOM - (loss * (BOTTOM - TOP)) / most;
  const trend = dots.map((_, dot) => mean(dots.slice(Math.max(0, dot + 1 - SMOOTHING), dot + 1)));
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t.progress },
    [0, most / 2, most].flatMap((loss) => [
      svg("line", { x1: LEFT, x2: WIDTH, y1: y(loss), y2: y(loss) }),
      svg("text", { x: LEFT - 6, y: y(loss) + 4, "text-anchor": "end" }, t.number(loss)),
    ]),
    dots.map((loss, dot) => svg("circle", { cx: x(dot), cy: y(loss), r: 3 })),
    svg("polyline", { points: trend.map((loss, dot) => `${x(dot)},${y(loss)}`).join(" ") }),
    dateLabel(attempts[0], LEFT, "start"),
    dateLabel(attempts[attempts.length - 1], WIDTH, "end"),
  );
}

/** @param {Attempt[]} history */
export function lossPlot(history) {
  const unaided = history.filter((attempt) => !attempt.hinted);
  if (unaided.length < 2) return html("p.quiet", {}, t.noProgress);
  const [losses, half] = [unaided.map((attempt) => attempt.loss), unaided.length >> 1];
  const caption = t.trend(losses.length, mean(losses.slice(0, half)), mean(losses.slice(half)));
  const legend = html(
    "ul.legend.quiet",
    {},
    html("li.dot", {}, t.plotDot(unaided.length > MOST_DOTS)),
    html("li.line", {}, t.plotLine(SMOOTHING)),
  );
  return html("figure.plot", {}, chart(unaided), legend, html("figcaption.quiet", {}, caption));
}
