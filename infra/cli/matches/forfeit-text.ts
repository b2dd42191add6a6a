import type { MatchDetail } from '#contracts';
import { diagnosticsText, inert, truncate } from '../terminal/text.ts';

const MAX_REPLY_CHARACTERS = 200;

/** The last reply and stderr of the agent that forfeited. Null if no agent forfeited, or it wrote nothing. */
export function forfeitText({ turns, reason }: MatchDetail): string | null {
  const turn = turns.at(-1);
  const attempt = turn?.attempts.at(-1);
  if (!turn || !attempt?.fault || reason === null || reason === 'cancelled') return null;
  const { reply, stderr } = attempt;
  const parts = [
    reply.trim() && `${turn.agent} replied: ${truncate(inert(reply), MAX_REPLY_CHARACTERS)}`,
    stderr?.trim() && `${turn.agent} wrote to stderr:\n${diagnosticsText(stderr)}`,
  ];
  return parts.filter(Boolean).join('\n') || null;
}
