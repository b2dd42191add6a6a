/** The `matches` and `tournament:<id>` topics. All viewers of a topic on this gateway share one source. */
import { summaryOf } from '#contracts';
import { childController, onAbort, pause } from '#kit';
import type { Gateway } from '../gateway.ts';
import { frameText } from './frames.ts';

/** How often a watched tournament is read. Bots can end hundreds of matches a second, so viewers get snapshots, not events. */
const POLL_EVERY_MS = 300;

type Viewer = (frame: string) => void;
type Watch = (id: string, signal: AbortSignal, viewer: Viewer) => void;

class Feed {
  readonly viewers = new Set<Viewer>();
  readonly running = childController();
  /** The first frame that a new viewer gets, if the source keeps one. */
  snapshot = '';

  send(frame: string): void {
    for (const viewer of this.viewers) viewer(frame);
  }
}

/** Runs `source` for an id from the arrival of its first viewer until its last viewer leaves. */
function shareFeeds(source: (feed: Feed, id: string) => Promise<void>): Watch {
  const feeds = new Map<string, Feed>();
  return (id, signal, viewer): void => {
    const feed = feeds.get(id) ?? new Feed();
    if (!feeds.has(id)) void source(feed, id);
    feeds.set(id, feed);
    feed.viewers.add(viewer);
    if (feed.snapshot) viewer(feed.snapshot);
    onAbort(signal, () => {
      feed.viewers.delete(viewer);
      if (feed.viewers.size > 0) return;
      feed.running.abort();
      feeds.delete(id);
    });
  };
}

/** Sends a match's summary when the match starts and when it ends. The id `*` stands for all matches. */
export function matchChangeFeeds({ matches }: Gateway): Watch {
  return shareFeeds((feed, id) =>
    matches.log.listen(id, feed.running.signal, {
      onEvent: ({ event }) => {
        if (event.type !== 'agora.match.started' && event.type !== 'agora.match.ended') return;
        feed.send(frameText('match_changed', summaryOf(event)));
      },
    }),
  );
}

/** Reads a tournament every POLL_EVERY_MS until it ends, and sends its view if it differs from the last one sent. */
export function tournamentFeeds({ readTournament }: Gateway): Watch {
  return shareFeeds(async (feed, id) => {
    while (!feed.running.signal.aborted) {
      // A read fails while NATS is down, and the next poll tries again.
      const view = await readTournament(id).catch(() => null);
      const frame = view ? frameText('tournament_changed', view) : feed.snapshot;
      if (frame !== feed.snapshot) feed.send(frame);
      feed.snapshot = frame;
      if (view?.ended_at && view.running.length === 0) return;
      await pause(POLL_EVERY_MS, feed.running.signal);
    }
  });
}
