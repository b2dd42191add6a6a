/** Where things are in the plot of strength against cost, in pixels. */
import { range } from 'es-toolkit';
import { formatGameCost } from './figures.ts';
import { type Box, placeLabels } from './labels.ts';
import { costScale, ratingScale } from './scales.ts';
import { nameOf, type Standing } from './standings.ts';

export type Priced = Standing & { known_cost_per_game_usd: number };

export interface Dot {
  standing: Priced;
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
  /** Zero has no place on a logarithmic axis. */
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

export function isPriced(standing: Standing): standing is Priced {
  return standing.known_cost_per_game_usd !== null;
}

/**
 * The agents that no other beats on one count while matching on the other, cheapest first. Built-in bots
 * take no part: `perfect` is free, and would be the whole frontier. A lower bound beats nobody, since
 * the true cost may be higher.
 */
export function frontierOf(standings: readonly Priced[]): Priced[] {
  const beats = (a: Priced, b: Priced): boolean =>
    !a.cost_is_lower_bound &&
    a.known_cost_per_game_usd <= b.known_cost_per_game_usd &&
    a.rating >= b.rating &&
    (a.known_cost_per_game_usd < b.known_cost_per_game_usd || a.rating > b.rating);
  const entrants = standings.filter(({ kind }) => kind !== 'builtin');
  return entrants
    .filter((standing) => !entrants.some((other) => beats(other, standing)))
    .sort((a, b) => a.known_cost_per_game_usd - b.known_cost_per_game_usd);
}

/** `standings` is best first, and has an agent that costs something. */
export function layOutPlot(
  standings: readonly Priced[],
  width: number,
  widthOf: (text: string) => number,
): PlotLayout {
  const area = {
    x: MARGIN.left,
    y: MARGIN.top,
    width: width - MARGIN.left - MARGIN.right,
    height: PLOT_HEIGHT - MARGIN.top - MARGIN.bottom,
  };
  const free = standings.filter((standing) => standing.known_cost_per_game_usd === 0);
  const costs = standings.map((standing) => standing.known_cost_per_game_usd).filter((cost) => cost > 0);
  const freeLane = free.length > 0 ? { ...area, width: Math.min(MAX_LANE_WIDTH, area.width / 3) } : null;
  const { costTicks, xOf } = costAxis(costs, area.x + (freeLane?.width ?? 0) + LANE_GAP, area.x + area.width);
  const scale = ratingScale(standings, RATING_STEPS);
  const yOf = (rating: number): number => area.y + (1 - scale.at(rating)) * area.height;
  const tracks = tracksOf(free);
  const frontier = frontierOf(standings);
  const marks = standings.map((standing) => {
    const track = tracks.get(standing);
    return {
      standing,
      x:
        track === undefined
          ? xOf(standing.known_cost_per_game_usd)
          : area.x + LANE_INSET + track * LANE_TRACK_PITCH,
      y: yOf(standing.rating),
      top: yOf(standing.high),
      bottom: yOf(standing.low),
      isOnFrontier: frontier.includes(standing),
      text: `${shorten(nameOf(standing))}${standing.cost_is_lower_bound ? ` (${formatGameCost(standing)})` : ''}`,
    };
  });
  // The line only climbs, so it passes over an agent that only a lower bound beats.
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
    // Steps, since money short of the next agent's cost buys nothing more.
    frontierPath: `${corners.map(({ x, y }, place) => (place === 0 ? `M${x} ${y}` : `H${x}V${y}`)).join('')}H${right}`,
  };
}

interface CostAxis {
  costTicks: PlotLayout['costTicks'];
  xOf: (cost: number) => number;
}

function costAxis(costs: readonly number[], left: number, right: number): CostAxis {
  const { ticks, at } = costScale(costs);
  const xOf = (cost: number): number => left + at(cost) * (right - left);
  const every = Math.ceil((MIN_TICK_PITCH * (ticks.length - 1)) / (right - left));
  const shown = ticks.filter((_, place) => place % every === 0);
  return { costTicks: shown.map((value) => ({ value, x: xOf(value) })), xOf };
}

/** Free agents whose whiskers would overlap stand side by side. */
function tracksOf(free: readonly Priced[]): Map<Priced, number> {
  const tracks = new Map<Priced, number>();
  for (const standing of free) {
    const used = [...tracks]
      .filter(([other]) => other.low <= standing.high && standing.low <= other.high)
      .map(([, track]) => track);
    const open = range(LANE_TRACKS).find((track) => !used.includes(track));
    tracks.set(standing, open ?? tracks.size % LANE_TRACKS);
  }
  return tracks;
}

/** From the middle, since names tend to differ at the end. */
function shorten(name: string): string {
  const half = MAX_LABEL_LENGTH / 2;
  return name.length <= MAX_LABEL_LENGTH ? name : `${name.slice(0, half - 1)}…${name.slice(-half)}`;
}
