import { setTimeout as sleep } from 'node:timers/promises';
import type { EventSourceMessage } from 'eventsource-parser';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { type ApiClient, ApiError, nullIfTransient } from '#contracts';

const RECONNECT_DELAY_MS = 500;
const MAX_OUTAGE_MS = 120_000;

export interface FollowOptions {
  signal: AbortSignal;
  /** Called with false when the connection is lost, and with true when it is restored. */
  onConnection: (connected: boolean) => void;
  maxOutageMs?: number;
}

/** Yields a route's server-sent events, and resumes after a dropped connection. Throws after `maxOutageMs` offline. */
export async function* followStream(
  api: ApiClient,
  { path, remedy }: { path: string; remedy: string },
  { signal, onConnection, maxOutageMs = MAX_OUTAGE_MS }: FollowOptions,
): AsyncGenerator<EventSourceMessage> {
  let lastEventId: string | undefined;
  let lostAt: number | null = null;
  while (lostAt === null || Date.now() - lostAt < maxOutageMs) {
    const response = await api.openStream(path, lastEventId, signal).catch(nullIfTransient);
    if (response) {
      // A 204 means that the match or mission has ended, and that all its events have been sent.
      if (!response.body) return;
      if (lostAt !== null) onConnection(true);
      lostAt = null;
      for await (const message of messagesUntilDropped(response.body)) {
        lastEventId = message.id ?? lastEventId;
        yield message;
      }
    }
    signal.throwIfAborted();
    if (lostAt === null) onConnection(false);
    lostAt ??= Date.now();
    await sleep(RECONNECT_DELAY_MS, undefined, { signal });
  }
  throw new ApiError(null, `No stream from ${api.url} for ${maxOutageMs / 1000} s. ${remedy}`);
}

async function* messagesUntilDropped(body: ReadableStream<Uint8Array>): AsyncGenerator<EventSourceMessage> {
  try {
    yield* body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  } catch {
    // A connection that broke is resumed just like one that closed.
  }
}
