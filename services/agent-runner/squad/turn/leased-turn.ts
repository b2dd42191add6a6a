import { randomUUID } from 'node:crypto';
import {
  BEGIN_CALL,
  BEGIN_STEP,
  END_CALL,
  excerpt,
  MAX_CALLS_PER_TURN,
  MAX_NOTE_CHARS,
  MAX_TITLE_CHARS,
  READ_CONTEXT,
  READ_EFFECT,
  SAVE_PROGRESS,
  TAKE_NOTICES,
  type ToolOutcome,
  type TurnEnd,
  type TurnGrant,
  type Usage,
} from '#contracts';
import type { HeldLease } from '../coordinator/lease.ts';
import { Transcript } from '../coordinator/transcript.ts';
import type { AgentTurn, Conversation, Tool } from '../driver/driver.ts';
import type { Restart } from '../driver/stop.ts';
import { type ContextLimit, whyOversized } from '../roles/context-limit.ts';
import type { FilledRole } from '../roles/filled-role.ts';
import type { CallPermits } from './call-permits.ts';
import { CHECKPOINT_WARNING, ContextGauge } from './context-gauge.ts';
import { TurnTelemetry } from './telemetry.ts';

const TOOL_CALLS_PER_CHECKPOINT = 10;

export class LeasedTurn implements AgentTurn {
  readonly grant: TurnGrant;
  readonly signal: AbortSignal;
  readonly systemPrompt: string;
  readonly tools: readonly Tool[];
  readonly #held: HeldLease;
  readonly #role: FilledRole;
  readonly #limit: ContextLimit;
  readonly #permits: CallPermits;
  readonly #telemetry: TurnTelemetry;
  #gauge: ContextGauge;
  #modelCalls = 0;
  #toolCallsSinceCheckpoint = 0;

  constructor(
    role: FilledRole,
    limit: ContextLimit,
    grant: TurnGrant,
    held: HeldLease,
    permits: CallPermits,
    tools: readonly Tool[],
  ) {
    this.grant = grant;
    this.signal = held.signal;
    this.systemPrompt = role.systemPrompt;
    this.tools = tools.map((tool) => this.#counted(tool));
    this.#held = held;
    this.#role = role;
    this.#limit = limit;
    this.#permits = permits;
    this.#telemetry = new TurnTelemetry(held.bus, role);
    this.#gauge = new ContextGauge(limit.tokens);
  }

  async openConversation(format: string): Promise<Conversation> {
    const { session } = this.grant;
    if (!session) return Transcript.start(this.#held, format, null);
    const { sessionId, contextTokens: tokens } = session;
    const limit = this.#limit.tokens;
    if (session.format !== format) return this.#restart(format, 'The role has another model now.');
    if (tokens > limit)
      return this.#restart(format, `The conversation grew to ${tokens} tokens, past its ${limit}.`);
    const stored = await Transcript.read(this.#held, sessionId, session.pages);
    if (!stored || (stored.entries.length === 0 && tokens > 0))
      return this.#restart(format, 'The transcript is lost.');
    this.#gauge = new ContextGauge(limit, { tokens, hasWarned: stored.mentions(CHECKPOINT_WARNING) });
    return stored;
  }

  restartConversation(format: string, { reason }: Restart): Promise<Conversation> {
    return this.#restart(format, reason);
  }

  async #restart(format: string, because: string): Promise<Conversation> {
    await this.#saveProgress();
    this.#gauge = new ContextGauge(this.#limit.tokens);
    return Transcript.start(this.#held, format, this.#note(because));
  }

  async openingMessage({ entries }: Conversation): Promise<string> {
    const request = { fresh: entries.length === 0, stepId: randomUUID() };
    return this.#withWarning(await this.#held.demand(READ_CONTEXT, request));
  }

  async notices(): Promise<string> {
    return this.#withWarning(await this.#held.demand(TAKE_NOTICES, { stepId: randomUUID() }));
  }

  beginCall(): Promise<string | null> {
    return this.#permitted(async (callId) =>
      (await this.#held.demand(BEGIN_CALL, { callId })) ? callId : null,
    );
  }

  beginStep(conversation: Conversation | null): ReturnType<AgentTurn['beginStep']> {
    const opening = conversation && { fresh: conversation.entries.length === 0 };
    return this.#permitted(async (callId) => {
      const news = await this.#held.demand(BEGIN_STEP, { callId, opening });
      return news === null ? null : { callId, news: this.#withWarning(news) };
    });
  }

  async endCall(callId: string, usage: Usage | null, said: string): Promise<void> {
    this.#permits.release(callId);
    this.#telemetry.endCall(callId, usage);
    if (usage) this.#gauge.count(usage);
    await this.#held.deliver(END_CALL, {
      callId,
      usage: usage && { ...usage, model: excerpt(this.#role.redact(usage.model), MAX_TITLE_CHARS) },
      said: this.#note(said),
    });
  }

  recordedOutcome(callId: string): Promise<ToolOutcome | null> {
    return this.#held.demand(READ_EFFECT, { callId });
  }

  heartbeat(): Promise<void> {
    return this.#held.renew();
  }

  async checkpointIfDue(): Promise<void> {
    if (this.#toolCallsSinceCheckpoint >= TOOL_CALLS_PER_CHECKPOINT) await this.#saveProgress();
  }

  /** A refusal in place of an interruption, when every fresh conversation would be cut short as this one was. */
  judge(end: TurnEnd): TurnEnd {
    const tokens = this.#gauge.oversizedOpeningTokens;
    if (end.kind !== 'interrupted' || tokens === null) return end;
    return { kind: 'refused', reason: whyOversized(this.#role.role, tokens, this.#limit) };
  }

  /** The wait for a permit comes first, so that the budget and the mail are as of the moment of the call. */
  async #permitted<Begun>(begin: (callId: string) => Promise<Begun | null>): Promise<Begun | null> {
    if (this.#gauge.isFull || this.#modelCalls >= MAX_CALLS_PER_TURN) return null;
    this.#modelCalls++;
    const callId = randomUUID();
    let begun: Begun | null = null;
    try {
      if (await this.#permits.take(callId)) begun = await begin(callId);
      return begun;
    } finally {
      if (begun === null) this.#permits.release(callId);
      else this.#telemetry.beginCall(callId);
    }
  }

  #counted(tool: Tool): Tool {
    const call: Tool['call'] = async (callId, input) => {
      const outcome = await this.#telemetry.tool(tool.name, () => tool.call(callId, input));
      const isCheckpoint = tool.name === 'checkpoint' && !outcome.isError;
      this.#toolCallsSinceCheckpoint = isCheckpoint ? 0 : this.#toolCallsSinceCheckpoint + 1;
      return outcome.isError ? { ...outcome, text: this.#role.redact(outcome.text) } : outcome;
    };
    return { ...tool, call };
  }

  async #saveProgress(): Promise<void> {
    this.#toolCallsSinceCheckpoint = 0;
    await this.#held.demand(SAVE_PROGRESS, {});
  }

  #withWarning(text: string): string {
    return [text, this.#gauge.takeWarning()].filter(Boolean).join('\n\n');
  }

  #note(text: string): string {
    return noteOf(text, this.#role);
  }
}

/** Redacts before it cuts, since half a key would no longer be recognised. */
export function noteOf(text: string, { redact }: Pick<FilledRole, 'redact'>): string {
  return excerpt(redact(text), MAX_NOTE_CHARS);
}
