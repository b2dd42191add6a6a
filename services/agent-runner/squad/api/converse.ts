/** The loop of one turn: settle the last reply's tool calls, tell the model what is new, and call it. */
import type { ModelMessage } from 'ai';
import type { TurnEnd } from '#contracts';
import type { Conversation, Turn } from '../turn.ts';
import { askModel } from './ask-model.ts';
import type { Failure } from './failure.ts';
import type { ApiModel } from './index.ts';
import { messagesOf, toolCallsOf } from './messages.ts';
import { settleTools } from './settle-tools.ts';

const FINISHED: TurnEnd = { kind: 'finished' };
const INTERRUPTED: TurnEnd = { kind: 'interrupted' };

export async function converse(model: ApiModel, turn: Turn): Promise<TurnEnd> {
  // With the model in it, since one model's signed reasoning is refused by another.
  const format = `ai-sdk-6/${model.settings.provider}/${model.settings.model}`;
  const conversation = await turn.openConversation(format);
  const messages = messagesOf(conversation.entries);
  let restartBecause = 'The transcript cannot be read.';
  if (messages) {
    const stop = await new Dialogue(model, turn, conversation, messages).run();
    const wasFresh = !messages.some(({ role }) => role === 'assistant');
    if (!stop.restartBecause || wasFresh) return stop.end;
    restartBecause = stop.restartBecause;
  }
  const fresh: ModelMessage[] = [];
  const stop = await new Dialogue(
    model,
    turn,
    await turn.restartConversation(format, restartBecause),
    fresh,
  ).run();
  // One that did fit at first has outgrown the model in its turn, and the next turn starts afresh again.
  return stop.restartBecause && fresh.some(({ role }) => role === 'assistant') ? INTERRUPTED : stop.end;
}

type Stop = Pick<Failure, 'end' | 'restartBecause'>;

class Dialogue {
  readonly #model: ApiModel;
  readonly #turn: Turn;
  readonly #conversation: Conversation;
  readonly #messages: ModelMessage[];
  #storedCount: number;
  #isOpened = false;

  /** Adds to `messages` as it goes. */
  constructor(model: ApiModel, turn: Turn, conversation: Conversation, messages: ModelMessage[]) {
    this.#model = model;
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
    const { results, endsTurn } = await settleTools(this.#turn.tools, calls, replyId);
    this.#messages.push(results);
    if (endsTurn) return { end: FINISHED };
    await this.#turn.checkpointIfDue();
    return null;
  }

  async #step(): Promise<Stop | null> {
    const step = await this.#turn.beginStep(this.#isOpened ? null : this.#conversation);
    if (step === null) return { end: INTERRUPTED };
    const { callId, news } = step;
    this.#tell(news);
    const outcome = await askModel(this.#model, this.#turn, this.#messages);
    if (!('usage' in outcome)) {
      // A call that may have been billed is left open, and the mission reports its cost as unknown.
      if (outcome.isUnbilled) await this.#turn.endCall(callId, null, '');
      return outcome;
    }
    const { reply, usage, said, end } = outcome;
    await this.#turn.endCall(callId, usage, said);
    if (end) return { end };
    if (reply) this.#messages.push(reply);
    return toolCallsOf(reply ?? undefined).length > 0 ? null : { end: FINISHED };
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
