import { type ApiClient, parseStreamEvent, type StreamEvent } from '#contracts';
import { type FollowOptions, followStream } from './follow-stream.ts';

/** Yields every event of a match, once and in order, reconnecting when needed. Throws after a long outage. */
export async function* followMatch(
  api: ApiClient,
  matchId: string,
  options: FollowOptions,
): AsyncGenerator<StreamEvent> {
  const path = `/api/game/${encodeURIComponent(matchId)}/stream`;
  const remedy = `The match goes on once Agora is back; see \`agora history ${matchId}\`.`;
  for await (const message of followStream(api, { path, remedy }, options)) {
    const event = parseStreamEvent(message.event ?? 'message', message.data);
    if (event) yield event;
    if (event?.event === 'game_over') return;
  }
}
