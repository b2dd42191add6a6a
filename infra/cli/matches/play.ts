import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiClient, ApiError, type Game, HUMAN, type MatchDetail, type StartRequest } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { followMatch } from '../api/follow-match.ts';
import { EXIT_INTERRUPTED } from '../failure.ts';
import { commandText } from '../terminal/command-text.ts';
import { paint } from '../terminal/text.ts';
import { forfeitText } from './forfeit-text.ts';
import { titleText, unratedLines } from './match-text.ts';
import { usageLines } from './usage-text.ts';
import { boardView, jsonView, linesView, type MatchView } from './views.ts';

const MAX_HISTORY_POLLS = 50;
const POLL_MS = 200;

/** Starts a match and shows it to its end. Ctrl+C cancels it, so that no model is paid to play unwatched. */
export async function play(api: ApiClient, request: StartRequest, json: boolean): Promise<void> {
  if ([request.agent_a, request.agent_b].includes(HUMAN.id)) {
    throw new UsageError(
      `A human seat is played in the dashboard, at ${api.url}, or through POST /api/game/:id/move.`,
    );
  }
  const interrupt = new AbortController();
  // Keep listening after the first SIGINT: under npm one Ctrl+C arrives twice, and the second would kill us.
  process.on('SIGINT', () => interrupt.abort());

  const id = await api.startMatch(request);
  const view = json
    ? jsonView()
    : viewForStdout(`${titleText(request)}\n${paint('dim', `${api.url}/matches/${id}`)}`);
  let game: Game | null = null;
  try {
    await watch(api, id, view, interrupt.signal);
    game = interrupt.signal.aborted ? await cancel(api, id) : await api.game(id);
  } finally {
    view.close(game);
  }
  if (!json && !interrupt.signal.aborted) for (const line of unratedLines(game)) console.log(line);
  if (interrupt.signal.aborted) {
    const fate = game.status === 'cancelled' ? 'is cancelled' : 'had already ended';
    console.error(`Interrupted. The match ${fate}; \`${commandText(`history ${id}`)}\` shows it.`);
    process.exitCode = EXIT_INTERRUPTED;
  } else if (!json && (game.kind_a !== 'builtin' || game.kind_b !== 'builtin')) {
    const match = await storedMatch(api, id, interrupt.signal);
    const notes = match ? [usageLines(match).join('\n'), forfeitText(match)] : [];
    for (const note of notes.filter(Boolean)) console.error(`\n${note}`);
  }
}

/** Polls history for the match's replies and costs. Returns null if history is down or has not stored it in time. */
async function storedMatch(api: ApiClient, id: string, signal: AbortSignal): Promise<MatchDetail | null> {
  for (let polls = 0; polls < MAX_HISTORY_POLLS && !signal.aborted; polls++) {
    const match = await api.matchDetail(id).catch((error: ApiError) => error);
    if (match instanceof Error) {
      if (match.status !== 404) return null;
    } else if (match.status !== 'playing') {
      return match;
    }
    await sleep(POLL_MS);
  }
  return null;
}

function viewForStdout(title: string): MatchView {
  return process.stdout.isTTY && process.env.TERM !== 'dumb' ? boardView(title) : linesView(title);
}

async function watch(api: ApiClient, id: string, view: MatchView, signal: AbortSignal): Promise<void> {
  const onConnection = (connected: boolean): void =>
    view.note(connected ? 'Connected again.' : 'Lost the connection; the match goes on. Reconnecting…');
  try {
    for await (const event of followMatch(api, id, { signal, onConnection })) {
      signal.throwIfAborted();
      await view.show(event);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

async function cancel(api: ApiClient, id: string): Promise<Game> {
  try {
    return await api.cancelMatch(id);
  } catch (cause) {
    if (!(cause instanceof ApiError)) throw cause;
    if (cause.status === 409) return api.game(id);
    throw new ApiError(cause.status, `Match ${id} could not be cancelled, and goes on. ${cause.message}`, {
      cause,
    });
  }
}
