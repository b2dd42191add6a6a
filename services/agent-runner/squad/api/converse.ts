/** The loop of one turn: begin a step, call the model, run the tools that its reply asks for, and repeat. */
import type { ModelMessage } from 'ai';
import { z } from 'zod';
import type { StepNews } from '#contracts';
import { pause } from '#kit';
import type { FailureKind } from '../../models/failure.ts';
import { toolCallsOf } from '../../models/tool-calls.ts';
import type { AgentTurn, Conversation, RunResult } from '../driver/driver.ts';
import { type Stop, stopFor, UNREADABLE } from '../driver/stop.ts';
import { askModel } from './ask-model.ts';
import type { ApiRole } from './index.ts';
import { runTools } from './run-tools.ts';

/** The failures that are retried within a turn. `tries` in a row pause the mission, and `hint` is told to the model. */
const RETRIES: Partial<Record<FailureKind, { tries: number; hint?: string; waitMs?: number }>> = {
  token_limit: {
    tries: 2,
    hint: 'Your last reply was cut off at the token limit, and none of it was carried out. Write less at a time.',
  },
  tool_call_as_text: {
    tries: 2,
    hint: 'Your last reply held a tool call as text, which was not carried out. Call the tool itself.',
  },
  bad_generation: { tries: 4 },
  bad_request: { tries: 3, waitMs: 1000 },
};

/** The rough shape of a stored conversation. The AI SDK validates the messages fully at every call. */
const transcriptSchema = z.array(
  z.looseObject({
    role: z.enum(['user', 'assistant', 'tool']),
    content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]),
  }),
);

export async function converse(
  role: ApiRole,
  turn: AgentTurn,
  conversation: Conversation,
): Promise<RunResult> {
  if (!transcriptSchema.safeParse(conversation.entries).success)
    return { stop: UNREADABLE, hasAdvanced: false };
  const messages = [...conversation.entries] as ModelMessage[];
  let storedCount = messages.length;

  /** Stores the new messages. Each append is a transaction, so this runs only before tools do and at the turn's end. */
  async function store(): Promise<void> {
    await conversation.append(messages.slice(storedCount));
    storedCount = messages.length;
  }

  /** Runs the tool calls of the last message, and returns whether one of them ended the turn. */
  async function answerToolCalls(): Promise<boolean> {
    const calls = toolCallsOf(messages.at(-1));
    if (calls.length === 0) return false;
    // The reply is stored before its tools run, or a resumed agent would not know of their effects.
    await store();
    const { results, endsTurn } = await runTools(
      turn,
      calls,
      `${conversation.sessionId}.${messages.length - 1}`,
    );
    messages.push(results);
    return endsTurn;
  }

  async function loop(): Promise<Stop> {
    let failuresInARow = 0;
    let hint = '';
    for (let news: StepNews = 'context'; ; news = 'mail') {
      const step = await turn.beginStep(news);
      if (!step) return { kind: 'interrupted' };
      addUserMessage(messages, [hint, step.news].filter(Boolean).join('\n\n'));
      const { reply, said, usage, failure, evidence } = await askModel(role, turn, messages);
      await step.end(usage, said);
      const retry = failure && RETRIES[failure.kind];
      hint = retry?.hint ?? '';
      failuresInARow = failure ? failuresInARow + 1 : 0;
      if (failure) {
        if (turn.signal.aborted) return { kind: 'interrupted' };
        if (failuresInARow >= (retry?.tries ?? 1)) return stopFor(failure, evidence);
        await pause(retry?.waitMs ?? 0, turn.signal);
      } else {
        if (reply) messages.push(reply);
        if (toolCallsOf(reply).length === 0 || (await answerToolCalls())) return { kind: 'finished' };
      }
    }
  }

  // Run the tool calls that an earlier turn left unanswered. Even if one of them ended that turn, this one goes on.
  await answerToolCalls();
  const stop = await loop();
  await store();
  const hasAdvanced = messages.some((message) => message.role === 'assistant');
  // A conversation with no reply yet is already fresh, so restarting it would not help.
  const isHopeless = stop.kind === 'restart' && !hasAdvanced;
  return { stop: isHopeless ? { kind: 'refused', reason: stop.refusal } : stop, hasAdvanced };
}

/** Adds the text as a user message. With no text, adds "Go on." if the model would otherwise have nothing to answer. */
function addUserMessage(messages: ModelMessage[], text: string): void {
  const awaitsReply = messages.length > 0 && messages.at(-1)?.role !== 'assistant';
  if (text !== '' || !awaitsReply) messages.push({ role: 'user', content: text.toWellFormed() || 'Go on.' });
}
