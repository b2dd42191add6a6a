import { type MatchEvent, streamEventsOf } from '#contracts';

/** Leaves room for later releases to derive more frames from an event without moving any position. */
const POSITIONS_PER_EVENT = 10;
/** Viewers choose their topics, and so their ids. Most choose what the dashboard does. */
const MAX_PATTERNS_KEPT = 4;

/** One server-sent event, printed once for all its viewers, but for its id. */
export interface Frame {
  /** Its place in its match, the same on every gateway. Above 0, which stands for "before the start". */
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

/** Frames in a row, which go to a viewer in one write. */
export class Batch {
  readonly frames: readonly Frame[];
  readonly #printed = new Map<string, Buffer>();

  constructor(frames: readonly Frame[]) {
    this.frames = frames;
  }

  /** Encoded once for all viewers whose ids are alike. In `idPattern`, `*` stands for the frame's position. */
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

  /** Itself where nothing is cut off, so that its bytes stay shared. */
  after(position: number): Batch {
    const isWhole = position < (this.frames[0]?.position ?? Number.POSITIVE_INFINITY);
    return isWhole ? this : new Batch(this.frames.filter((frame) => frame.position > position));
  }
}
