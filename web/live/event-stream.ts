import { createParser } from 'eventsource-parser';
import { api } from '../client/api.ts';

/** The stream is given up after this long without data. The gateway sends heartbeats, so the connection must have died. */
const MAX_SILENCE_MS = 45_000;

export interface StreamHandlers {
  signal: AbortSignal;
  onOpen: () => void;
  onEvent: (name: string, json: string) => void;
}

/** Reads server-sent events until the stream ends. `EventSource` is not used, because it hides HTTP statuses and heartbeats. */
export async function readEventStream(
  url: string,
  { signal, onOpen, onEvent }: StreamHandlers,
): Promise<void> {
  const reading = new AbortController();
  const stop = (): void => reading.abort();
  const parser = createParser({ onEvent: ({ event, data }) => onEvent(event ?? 'message', data) });
  let watchdog = setTimeout(stop, MAX_SILENCE_MS);
  signal.addEventListener('abort', stop, { signal: reading.signal });
  try {
    const { body } = await api.openStream(url, undefined, reading.signal);
    if (!body) return;
    onOpen();
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done && !signal.aborted; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(stop, MAX_SILENCE_MS);
      parser.feed(chunk.value);
    }
  } finally {
    clearTimeout(watchdog);
    stop();
  }
}
