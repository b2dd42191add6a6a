/** Places each label of the plot near its dot. The algorithm is greedy, so earlier labels get the better positions. */

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Anchor {
  x: number;
  y: number;
  labelWidth: number;
}

const LABEL_HEIGHT = 16;
const DOT_CLEARANCE = 7;
const GAP = 10;
/** The vertical offsets from its dot, in pixels, at which a label may be placed, nearest first. */
const SHIFTS = [0, -10, 10, -20, 20, -32, 32, -48, 48, -64, 64];
/** When placing a label, crossing a line counts as much as moving the label by this many pixels. */
const CROSSING_PENALTY = 30;

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function isInside(box: Box, bounds: Box): boolean {
  const fitsAcross = box.x >= bounds.x && box.x + box.width <= bounds.x + bounds.width;
  return fitsAcross && box.y >= bounds.y && box.y + box.height <= bounds.y + bounds.height;
}

/** Places labels so that none covers a dot or another label, and few cross `lines`. A label that does not fit is null. */
export function placeLabels(anchors: readonly Anchor[], bounds: Box, lines: readonly Box[]): (Box | null)[] {
  const size = 2 * DOT_CLEARANCE;
  const taken = anchors.map(({ x, y }) => ({
    x: x - DOT_CLEARANCE,
    y: y - DOT_CLEARANCE,
    width: size,
    height: size,
  }));
  return anchors.map(({ x, y, labelWidth: width }) => {
    const places = SHIFTS.flatMap((shift) =>
      [x + GAP, x - GAP - width].map((left) => {
        const box = { x: left, y: y + shift - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT };
        const crossings = lines.filter((line) => overlaps(line, box)).length;
        return { box, penalty: Math.abs(shift) + crossings * CROSSING_PENALTY };
      }),
    );
    const [best] = places
      .filter(({ box }) => isInside(box, bounds) && !taken.some((other) => overlaps(other, box)))
      .sort((a, b) => a.penalty - b.penalty);
    if (best) taken.push({ ...best.box, x: best.box.x - GAP, width: width + 2 * GAP });
    return best?.box ?? null;
  });
}
