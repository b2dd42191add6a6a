/** Computes the coordinates, in pixels, of the plot of rating against cost. */
import { range } from 'es-toolkit';
import { formatGameCost } from '../ratings/figures.ts';
import { nameOf, type RankedRating } from '../ratings/ranking.ts';
import { costScale, ratingScale } from '../ratings/scales.ts';
import { type Box, placeLabels } from './labels.ts';

export type Priced = RankedRating & { known_cost_per_game_usd: number };

export interface Dot {
  entry: Priced;
  x: number;
  y: number;
  top: number;
  bottom: number;
  isOnFrontier: boolean;
  text: string;
  label: Box | null;
}

export interface PlotLayout {
  area: Box;
  /** A separate lane for free agents, because a logarithmic axis cannot show zero. */
  freeLane: Box | null;
  ratingTicks: { value: number; y: number }[];
  costTicks: { value: number; x: number }[];
  dots: Dot[];
  frontierPath: string;
}

export const PLOT_HEIGHT = 380;
const MARGIN = { top: 36, right: 28, bottom: 52, left: 52 };
const RATING_STEPS = 8;
const MAX_LANE_WIDTH = 140;
const LANE_GAP = 24;
const LANE_INSET = 14;
const LANE_TRACK_PITCH = 10;
const LANE_TRACKS = 4;
const MIN_TICK_PITCH = 56;
const MAX_LABEL_LENGTH = 26;

export function isPriced(entry: RankedRating): entry is Priced {
  return entry.known_cost_per_game_usd !== null;
}

/**
 * The Pareto frontier of cost and rating, cheapest first. Built-in bots are left out, because `perfect` is free
 * and would be the whole frontier. An agent whose cost is only a lower bound dominates no other, because its true
 * cost may be higher.
 */
export function frontierOf(entries: readonly Priced[]): Priced[] {
  const beats = (a: Priced, b: Priced): boolean =>
    !a.cost_is_lower_bound &&
    a.known_cost_per_game_usd <= b.known_cost_per_game_usd &&
    a.rating >= b.rating &&
    (a.known_cost_per_game_usd < b.known_cost_per_game_usd || a.rating > b.rating);
  const entrants = entries.filter(({ kind }) => kind !== 'builtin');
  return entrants
    .filter((entry) => !entrants.some((other) => beats(other, entry)))
    .sort((a, b) => a.known_cost_per_game_usd - b.known_cost_per_game_usd);
}

/** Positions the plot's dots, labels and ticks. `entries` must be best first, and include one whose cost is above zero. */
export function layOutPlot(
  entries: readonly Priced[],
  width: number,
  widthOf: (text: string) => number,
): PlotLayout {
  const area = {
    x: MARGIN.left,
    y: MARGIN.top,
    width: width - MARGIN.left - MARGIN.right,
    height: PLOT_HEIGHT - MARGIN.top - MARGIN.bottom,
  };
  const free = entries.filter((entry) => entry.known_cost_per_game_usd === 0);
  const costs = entries.map((entry) => entry.known_cost_per_game_usd).filter((cost) => cost > 0);
  const freeLane = free.length > 0 ? { ...area, width: Math.min(MAX_LANE_WIDTH, area.width / 3) } : null;
  const { costTicks, xOf } = costAxis(costs, area.x + (freeLane?.width ?? 0) + LANE_GAP, area.x + area.width);
  const scale = ratingScale(entries, RATING_STEPS);
  const yOf = (rating: number): number => area.y + (1 - scale.at(rating)) * area.height;
  const tracks = tracksOf(free);
  const frontier = frontierOf(entries);
  const marks = entries.map((entry) => {
    const track = tracks.get(entry);
    return {
      entry,
      x:
        track === undefined
          ? xOf(entry.known_cost_per_game_usd)
          : area.x + LANE_INSET + track * LANE_TRACK_PITCH,
      y: yOf(entry.rating),
      top: yOf(entry.high),
      bottom: yOf(entry.low),
      isOnFrontier: frontier.includes(entry),
      text: `${shorten(nameOf(entry))}${entry.cost_is_lower_bound ? ` (${formatGameCost(entry)})` : ''}`,
    };
  });
  // The frontier's line never descends, so it skips an agent that is rated below a cheaper one with a lower-bound cost.
  const corners = marks
    .filter((mark) => mark.isOnFrontier)
    .sort((a, b) => a.x - b.x)
    .filter(({ y }, place, all) => all.slice(0, place).every((cheaper) => y <= cheaper.y));
  const right = area.x + area.width;
  const labels = placeLabels(
    marks.map(({ x, y, text }) => ({ x, y, labelWidth: widthOf(text) })),
    { x: area.x, y: area.y - 8, width: width - area.x - 4, height: area.height + 12 },
    [
      ...marks.map(({ x, top, bottom }) => ({ x: x - 2, y: top, width: 4, height: bottom - top })),
      ...corners.map(({ x, y }, place) => ({ x, y, width: (corners[place + 1]?.x ?? right) - x, height: 1 })),
    ],
  );
  return {
    area,
    freeLane,
    costTicks,
    ratingTicks: scale.ticks.map((value) => ({ value, y: yOf(value) })),
    dots: marks.map((mark, place) => ({ ...mark, label: labels[place] ?? null })),
    // The line is a staircase, because a budget between two agents' costs buys only the cheaper agent.
    frontierPath: `${corners.map(({ x, y }, place) => (place === 0 ? `M${x} ${y}` : `H${x}V${y}`)).join('')}H${right}`,
  };
}

type CostAxis = Pick<PlotLayout, 'costTicks'> & { xOf: (cost: number) => number };

function costAxis(costs: readonly number[], left: number, right: number): CostAxis {
  const { ticks, at } = costScale(costs);
  const xOf = (cost: number): number => left + at(cost) * (right - left);
  const every = Math.ceil((MIN_TICK_PITCH * (ticks.length - 1)) / (right - left));
  const shown = ticks.filter((_, place) => place % every === 0);
  return { costTicks: shown.map((value) => ({ value, x: xOf(value) })), xOf };
}

/** Gives each free agent a track in the lane, so that overlapping intervals are drawn side by side. */
function tracksOf(free: readonly Priced[]): Map<Priced, number> {
  const tracks = new Map<Priced, number>();
  for (const entry of free) {
    const used = [...tracks]
      .filter(([other]) => other.low <= entry.high && entry.low <= other.high)
      .map(([, track]) => track);
    const open = range(LANE_TRACKS).find((track) => !used.includes(track));
    tracks.set(entry, open ?? tracks.size % LANE_TRACKS);
  }
  return tracks;
}

/** Cuts out the middle of a long name, because names often differ only at the end. */
function shorten(name: string): string {
  const half = MAX_LABEL_LENGTH / 2;
  return name.length <= MAX_LABEL_LENGTH ? name : `${name.slice(0, half - 1)}…${name.slice(-half)}`;
}
