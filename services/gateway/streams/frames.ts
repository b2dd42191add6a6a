import { type MatchEvent, streamEventsOf } from '#contracts';

/** A match event may become several frames. It gets this many frame ids, so adding a frame never shifts later events' ids. */
const POSITIONS_PER_EVENT = 10;
/** A batch keeps its encoded bytes for at most this many forms of event id. Viewers with the same topics often share a form. */
const MAX_PATTERNS_KEPT = 4;

/** One server-sent event, serialised once for all viewers. The `id:` line is added later. */
export interface Frame {
  /** The frame's position in its match, the same on every gateway. Starts at 1, since 0 means "before the start". */
  position: number;
  text: string;
}

export function frameText(event: string, data: unknown): string {
  return `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`;
}

export function framesOf(logged: MatchEvent): Frame[] {
  return streamEventsOf(logged).map(({ event, data }, part) => ({
    position: logged.data.index * POSITIONS_PER_EVENT + part + 1,
    text: frameText(event, data),
  }));
}

/** Consecutive frames that are sent to a viewer in one write. */
export class Batch {
  readonly frames: readonly Frame[];
  readonly #printed = new Map<string, Buffer>();

  constructor(frames: readonly Frame[]) {
    this.frames = frames;
  }

  /** Encodes the frames once per id pattern. In `idPattern`, `*` is replaced by each frame's position. */
  bytes(idPattern = '*'): Buffer {
    const known = this.#printed.get(idPattern);
    if (known) return known;
    const idOf = (position: number): string => idPattern.replace('*', String(position));
    const bytes = Buffer.from(
      this.frames.map(({ position, text }) => `id: ${idOf(position)}\n${text}`).join(''),
    );
    if (this.#printed.size < MAX_PATTERNS_KEPT) this.#printed.set(idPattern, bytes);
    return bytes;
  }

  /** The frames after `position`. Returns this same batch if all of them qualify, so its cached bytes are reused. */
  after(position: number): Batch {
    const isWhole = position < (this.frames[0]?.position ?? Number.POSITIVE_INFINITY);
    return isWhole ? this : new Batch(this.frames.filter((frame) => frame.position > position));
  }
}
