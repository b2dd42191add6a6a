import { type Game, HUMAN, type StartRequest } from '#contracts';
import { type ApiClient, ApiError } from '../api/client.ts';
import { followMatch } from '../api/follow-match.ts';
import { paint } from '../terminal/text.ts';
import { titleText } from './match-text.ts';
import { boardView, jsonView, linesView, type MatchView } from './views.ts';

const EXIT_INTERRUPTED = 130;

/** Starts a match and shows it to its end. Ctrl+C cancels it, so that no model is paid to play unwatched. */
export async function play(api: ApiClient, request: StartRequest, json: boolean): Promise<void> {
  if ([request.agent_a, request.agent_b].includes(HUMAN.id)) {
    throw new Error(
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
  if (interrupt.signal.aborted) {
    const fate = game.status === 'cancelled' ? 'is cancelled' : 'had already ended';
    console.error(`Interrupted. The match ${fate}; \`agora history ${id}\` shows it.`);
    process.exitCode = EXIT_INTERRUPTED;
  }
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
