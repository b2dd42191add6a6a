import { type MatchEvent, streamEventsOf } from '#contracts';

/** Leaves room for later releases to derive more frames from an event without moving any position. */
const POSITIONS_PER_EVENT = 10;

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
