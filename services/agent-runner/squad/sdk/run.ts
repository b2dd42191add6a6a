import type { TurnEnd } from '#contracts';
import type { Conversation } from '../driver/driver.ts';
import { endAfterRestart, UNREADABLE } from '../driver/stop.ts';
import { entrySchema, resultEntry, unansweredIn } from './entries.ts';
import { runSession, type SessionEnd, type Setup } from './session.ts';
import { toolCalled } from './tool-server.ts';

const FORMAT = 'claude-agent-sdk/1';

/** For a call that is not ours to make, such as a web search. */
const CUT_OFF = {
  text: 'This call was cut off. Make it again if you need it.',
  isError: true,
  endsTurn: false,
};

export async function runTurn(setup: Setup): Promise<TurnEnd> {
  const { turn } = setup;
  const first = await carryOn(setup, await turn.openConversation(FORMAT));
  if (first.stop.kind !== 'restart') return first.stop;

  const { stop, hasAdvanced } = await carryOn(setup, await turn.restartConversation(FORMAT, first.stop));
  return endAfterRestart(stop, hasAdvanced);
}

/** Answers the calls that the last turn left open, and then lets the model go on. */
async function carryOn(setup: Setup, conversation: Conversation): Promise<SessionEnd> {
  const entries = entrySchema.array().safeParse(conversation.entries).data;
  if (!entries) return { stop: UNREADABLE, hasAdvanced: false };

  let isOver = false;
  for (const use of unansweredIn(entries)) {
    const tool = toolCalled(setup.turn.tools, use.name);
    const outcome = (await (tool?.call(use.id, use.input) ?? setup.turn.recordedOutcome(use.id))) ?? CUT_OFF;
    const result = resultEntry(use, outcome);
    await conversation.append([result]);
    entries.push(result);
    isOver ||= outcome.endsTurn;
  }
  return isOver
    ? { stop: { kind: 'finished' }, hasAdvanced: false }
    : runSession(setup, conversation, entries);
}
