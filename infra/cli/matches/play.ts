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

const HISTORY_LOOKS = 50;
const LOOK_EVERY_MS = 200;

/** Starts a match and shows it to its end. Ctrl+C cancels it, so that no model is paid to play unwatched. */
export async function play(api: ApiClient, request: StartRequest, json: boolean): Promise<void> {
  if ([request.agent_a, request.agent_b].includes(HUMAN.id)) {
    throw new UsageError(
      `A human seat is played in the dashboard, at ${api.url}, or through POST /api/game/:id/move.`,
    );
  }
  const interrupt = new AbortController();
  // Not `once`: under npm one Ctrl+C arrives twice, from the terminal and from npm.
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

/** Only history keeps what an agent wrote and cost, and it hears of the end a moment after we do, if it runs at all. */
async function storedMatch(api: ApiClient, id: string, signal: AbortSignal): Promise<MatchDetail | null> {
  for (let looks = 0; looks < HISTORY_LOOKS && !signal.aborted; looks++) {
    const match = await api.matchDetail(id).catch((error: ApiError) => error);
    if (match instanceof Error) {
      if (match.status !== 404) return null;
    } else if (match.status !== 'playing') {
      return match;
    }
    await sleep(LOOK_EVERY_MS);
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
