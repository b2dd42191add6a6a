/** The loop of one turn: settle the last reply's tool calls, tell the model what is new, and call it. */
import type { ModelMessage } from 'ai';
import type { TurnEnd } from '#contracts';
import { pause } from '#kit';
import type { FailureKind } from '../../models/failure.ts';
import { toolCallsOf } from '../../models/tool-calls.ts';
import type { AgentTurn, Conversation } from '../driver/driver.ts';
import { endAfterRestart, type Stop, stopFor, UNREADABLE } from '../driver/stop.ts';
import { askModel } from './ask-model.ts';
import type { ApiRole } from './index.ts';
import { messagesOf } from './messages.ts';
import { runTools } from './run-tools.ts';

const FINISHED: TurnEnd = { kind: 'finished' };
const INTERRUPTED: TurnEnd = { kind: 'interrupted' };

/** Failures that another call may not have: how many in a row pause the mission, and what the model is told meanwhile. */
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

export async function converse(role: ApiRole, turn: AgentTurn): Promise<TurnEnd> {
  const { provider, model } = role.model.config.settings;
  // With the model in it, since one model's signed reasoning is refused by another.
  const format = `ai-sdk-6/${provider}/${model}`;
  const conversation = await turn.openConversation(format);
  const stored = messagesOf(conversation.entries);
  const stop = stored ? await new Dialogue(role, turn, conversation, stored).run() : UNREADABLE;
  if (stop.kind !== 'restart' || (stored && !hasReply(stored))) return endAfterRestart(stop, false);

  const fresh: ModelMessage[] = [];
  const restarted = await turn.restartConversation(format, stop);
  return endAfterRestart(await new Dialogue(role, turn, restarted, fresh).run(), hasReply(fresh));
}

function hasReply(messages: readonly ModelMessage[]): boolean {
  return messages.some(({ role }) => role === 'assistant');
}

class Dialogue {
  readonly #role: ApiRole;
  readonly #turn: AgentTurn;
  readonly #conversation: Conversation;
  readonly #messages: ModelMessage[];
  #storedCount: number;
  #isOpened = false;
  #failuresInARow = 0;
  #hint = '';

  /** Adds to `messages` as it goes. */
  constructor(role: ApiRole, turn: AgentTurn, conversation: Conversation, messages: ModelMessage[]) {
    this.#role = role;
    this.#turn = turn;
    this.#conversation = conversation;
    this.#messages = messages;
    this.#storedCount = messages.length;
  }

  async run(): Promise<Stop> {
    // An earlier turn's calls. What ended that turn need not end this one, so beginStep is left to say.
    await this.#settle();
    let stop: Stop | null = null;
    while (!stop) stop = (await this.#step()) ?? (await this.#settle());
    await this.#store();
    return stop;
  }

  async #settle(): Promise<Stop | null> {
    const calls = toolCallsOf(this.#messages.at(-1));
    if (calls.length === 0) return null;
    // The reply is durable before any of its effects, or a resumed agent would not know of them.
    await this.#store();
    const replyId = `${this.#conversation.sessionId}.${this.#messages.length - 1}`;
    const { results, endsTurn } = await runTools(this.#turn, calls, replyId);
    this.#messages.push(results);
    if (endsTurn) return FINISHED;
    await this.#turn.checkpointIfDue();
    return null;
  }

  async #step(): Promise<Stop | null> {
    const step = await this.#turn.beginStep(this.#isOpened ? null : this.#conversation);
    if (step === null) return INTERRUPTED;
    const { callId, news } = step;
    this.#tell([this.#hint, news].filter(Boolean).join('\n\n'));
    const { reply, said, usage, failure, evidence } = await askModel(this.#role, this.#turn, this.#messages);
    // A call that is left open is reported by the mission as one of unknown cost.
    if (usage !== 'unknown') await this.#turn.endCall(callId, usage, said);
    if (!failure) {
      this.#failuresInARow = 0;
      this.#hint = '';
      if (reply) this.#messages.push(reply);
      return toolCallsOf(reply).length > 0 ? null : FINISHED;
    }
    if (this.#turn.signal.aborted) return INTERRUPTED;
    const { tries = 1, hint = '', waitMs = 0 } = RETRIES[failure.kind] ?? {};
    if (++this.#failuresInARow >= tries) return stopFor(failure, evidence);
    this.#hint = hint;
    await pause(waitMs, this.#turn.signal);
    return null;
  }

  #tell(news: string): void {
    this.#isOpened = true;
    const isModelsTurn = this.#messages.length > 0 && this.#messages.at(-1)?.role !== 'assistant';
    if (news !== '' || !isModelsTurn)
      this.#messages.push({ role: 'user', content: news.toWellFormed() || 'Go on.' });
  }

  /** Each append is a transaction, so messages gather until an effect or the end of the turn needs them durable. */
  async #store(): Promise<void> {
    const unstored = this.#messages.slice(this.#storedCount);
    this.#storedCount = this.#messages.length;
    await this.#conversation.append(unstored);
  }
}
