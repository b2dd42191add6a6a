/** Finds out why an agent crashed. The figures of a run are public, but an agent's stderr needs the token. */
import { type ApiClient, ApiError } from '#contracts';
import { forfeitText } from '../matches/forfeit-text.ts';
import { diagnosticsText, inert } from '../terminal/text.ts';

/** How many of a tournament's latest matches are searched for a crash. */
const MATCHES_SEARCHED = 100;

export function examCrashText(api: ApiClient, examId: string, agent: string): Promise<string> {
  return orWhyUnread(agent, async () => {
    const { items } = await api.examAnswers(examId, { agent, outcome: 'crashed', limit: '1' });
    const [answer] = items;
    const stderr = answer?.attempt.stderr?.trim();
    const cause = `${agent} crashed. ${inert(answer?.detail ?? '')}`;
    return stderr ? `${cause}\n${agent} wrote to stderr:\n${diagnosticsText(stderr)}` : cause;
  });
}

export function gameCrashText(api: ApiClient, tournament: string, agent: string): Promise<string> {
  return orWhyUnread(agent, async () => {
    const { items } = await api.history({ tournament, status: 'finished', limit: String(MATCHES_SEARCHED) });
    const lost = items.find(({ reason, winner }) => reason === 'agent_error' && winner !== agent);
    if (!lost) return `${agent} crashed in an earlier game of the tournament ${tournament}.`;
    const match = await api.matchDetail(lost.id);
    return [`${agent} crashed in the match ${lost.id}. ${inert(match.detail ?? '')}`, forfeitText(match)]
      .filter(Boolean)
      .join('\n');
  });
}

/** The results have been printed by now, so a failure to read the cause must not change the exit code. */
function orWhyUnread(agent: string, read: () => Promise<string>): Promise<string> {
  return read().catch((error: unknown) => {
    if (error instanceof ApiError)
      return `${agent} crashed, and the cause could not be read. ${error.message}`;
    throw error;
  });
}
