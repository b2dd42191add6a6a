/**
 * Lays out the rooms on a grid. A room goes where a compass exit points, if that cell is free. Every other room
 * takes the free cell that keeps it near its neighbours and keeps the map small.
 */
import type { Exit } from '#contracts';

export interface Spot {
  x: number;
  y: number;
}

interface Passage {
  from: string;
  to: string;
  /** Whether the passage is drawn in the compass direction that its exit names. */
  matchesCompass: boolean;
}

export interface Layout {
  columns: number;
  rows: number;
  spots: Map<string, Spot>;
  passages: Passage[];
}

export interface WorldGraph {
  start: string;
  rooms: readonly { id: string; exits: readonly Exit[] }[];
}

interface Edge {
  to: string;
  step: Spot | null;
}

/** The number of columns that fit beside the chat without scrolling. */
const COMFORTABLE_COLUMNS = 4;
const COMPASS = /^(?:(n(?:orth)?)|(s(?:outh)?))?[ _-]?(?:(e(?:ast)?)|(w(?:est)?))?$/i;

export function layOut(world: WorldGraph): Layout {
  const edges = edgesOf(world);
  const grid = new Grid();
  const settle = (first: string): void => {
    grid.put(first, grid.bestSpotNear((edges.get(first) ?? []).map(({ to }) => to)));
    // Place the room's compass neighbours now, before rooms with no fixed direction take their cells.
    const group = [first];
    for (const id of group) {
      for (const { to, step } of edges.get(id) ?? []) {
        if (step && !grid.spots.has(to) && grid.putBeside(id, to, step)) group.push(to);
      }
    }
  };
  for (const root of [world.start, ...edges.keys()].filter((id) => edges.has(id))) {
    const reached = new Set(grid.spots.has(root) ? [] : [root]);
    for (const id of reached) {
      if (!grid.spots.has(id)) settle(id);
      for (const { to } of edges.get(id) ?? []) reached.add(to);
    }
  }
  const { left, top, right, bottom } = grid.bounds;
  const spots = new Map([...grid.spots].map(([id, { x, y }]) => [id, { x: x - left, y: y - top }]));
  return { columns: right - left + 1, rows: bottom - top + 1, spots, passages: passagesOf(edges, spots) };
}

function stepOf(direction: string): Spot | null {
  const [, north, south, east, west] = COMPASS.exec(direction) ?? [];
  const step = { x: east ? 1 : west ? -1 : 0, y: south ? 1 : north ? -1 : 0 };
  return step.x || step.y ? step : null;
}

/** Lists each exit under both rooms that it joins, so that a one-way exit helps to place either room. */
function edgesOf({ rooms }: WorldGraph): Map<string, Edge[]> {
  const edges = new Map<string, Edge[]>(rooms.map(({ id }) => [id, []]));
  for (const { id, exits } of rooms) {
    for (const { direction, targetRoomId: to } of exits) {
      if (to === id || !edges.has(to)) continue;
      const step = stepOf(direction);
      edges.get(id)?.push({ to, step });
      edges.get(to)?.push({ to: id, step: step && { x: -step.x, y: -step.y } });
    }
  }
  return edges;
}

function passagesOf(edges: Map<string, Edge[]>, spots: Map<string, Spot>): Passage[] {
  const passages = new Map<string, Passage>();
  for (const [from, here] of spots) {
    for (const { to, step } of (edges.get(from) ?? []).filter((edge) => edge.to > from)) {
      const there = spots.get(to) ?? here;
      const matchesCompass =
        Math.sign(there.x - here.x) === step?.x && Math.sign(there.y - here.y) === step.y;
      const key = JSON.stringify([from, to]);
      if (!passages.get(key)?.matchesCompass) passages.set(key, { from, to, matchesCompass });
    }
  }
  return [...passages.values()];
}

class Grid {
  readonly spots = new Map<string, Spot>();
  readonly bounds = { left: 0, top: 0, right: 0, bottom: 0 };
  readonly #taken = new Set<string>();

  put(id: string, { x, y }: Spot): void {
    const { left, top, right, bottom } = this.bounds;
    Object.assign(this.bounds, { left: Math.min(left, x), right: Math.max(right, x) });
    Object.assign(this.bounds, { top: Math.min(top, y), bottom: Math.max(bottom, y) });
    this.spots.set(id, { x, y });
    this.#taken.add(`${x},${y}`);
  }

  putBeside(anchor: string, id: string, step: Spot): boolean {
    const { x = 0, y = 0 } = this.spots.get(anchor) ?? {};
    const spot = { x: x + step.x, y: y + step.y };
    if (!this.#isFree(spot)) return false;
    this.put(id, spot);
    return true;
  }

  bestSpotNear(neighbours: readonly string[]): Spot {
    const placed = [...new Set(neighbours)].flatMap((id) => this.spots.get(id) ?? []);
    const [centre = { x: 0, y: 0 }] = placed;
    for (let reach = 0; ; reach++) {
      const free = ring(centre, reach).filter((spot) => this.#isFree(spot));
      const costs = free.map((spot) => this.#costOf(spot, placed));
      const best = free[costs.indexOf(Math.min(...costs))];
      if (best) return best;
    }
  }

  #isFree({ x, y }: Spot): boolean {
    return !this.#taken.has(`${x},${y}`);
  }

  #costOf({ x, y }: Spot, neighbours: readonly Spot[]): number {
    const { left, top, right, bottom } = this.bounds;
    const distance = neighbours.reduce((sum, other) => sum + Math.hypot(other.x - x, other.y - y), 0);
    const widening = x < left || x > right ? (right - left + 1 < COMFORTABLE_COLUMNS ? 0.5 : 2) : 0;
    const lengthening = y < top || y > bottom ? 1 : 0;
    return distance + widening + lengthening;
  }
}

/** The cells on the edge of the square that extends `reach` cells from the centre in each direction. */
function ring({ x, y }: Spot, reach: number): Spot[] {
  const offsets = Array.from({ length: 2 * reach + 1 }, (_, index) => reach - index);
  return offsets.flatMap((dx) =>
    (Math.abs(dx) === reach ? offsets : [reach, -reach]).map((dy) => ({ x: x + dx, y: y - dy })),
  );
}
