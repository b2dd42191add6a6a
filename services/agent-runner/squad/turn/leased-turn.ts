import { randomUUID } from 'node:crypto';
import {
  BEGIN_STEP,
  END_CALL,
  excerpt,
  MAX_CALLS_PER_TURN,
  MAX_NOTE_CHARS,
  MAX_TITLE_CHARS,
  READ_EFFECT,
  SAVE_PROGRESS,
  type StepNews,
  type ToolOutcome,
  type TurnEnd,
  type TurnGrant,
} from '#contracts';
import { childController } from '#kit';
import type { Runner } from '../../runner.ts';
import type { HeldLease } from '../coordinator/lease.ts';
import { Transcript } from '../coordinator/transcript.ts';
import type { AgentTurn, Step, Tool } from '../driver/driver.ts';
import { type ContextLimit, whyOversized } from '../roles/context-limit.ts';
import type { FilledRole } from '../roles/filled-role.ts';
import { takeCallPermit } from './call-permit.ts';
import { CHECKPOINT_WARNING, ContextGauge } from './context-gauge.ts';
import { traceModelCall, traceToolCall } from './telemetry.ts';

const TOOL_CALLS_PER_CHECKPOINT = 10;

/** An agent's turn in a mission. Opens the conversation, runs the driver, and asks the coordinator before each step. */
export class LeasedTurn implements AgentTurn {
  readonly signal: AbortSignal;
  readonly systemPrompt: string;
  readonly tools: readonly Tool[];
  readonly #runner: Runner;
  readonly #held: HeldLease;
  readonly #role: FilledRole;
  readonly #limit: ContextLimit;
  /** Aborts when `run` ends, which releases the permit of any step that was not ended. */
  readonly #over = childController();
  #gauge: ContextGauge;
  #isFresh = true;
  #modelCalls = 0;
  #toolCallsSinceCheckpoint = 0;

  constructor(runner: Runner, held: HeldLease, role: FilledRole, limit: ContextLimit, tools: Tool[]) {
    this.signal = held.signal;
    this.systemPrompt = role.systemPrompt;
    this.tools = tools.map((tool) => ({ ...tool, call: (id, input) => this.#callTool(tool, id, input) }));
    this.#runner = runner;
    this.#held = held;
    this.#role = role;
    this.#limit = limit;
    this.#gauge = new ContextGauge(limit.tokens);
  }

  /** Runs the driver on the stored conversation, and once more on a fresh one if the stored one cannot continue. */
  async run(session: TurnGrant['session']): Promise<TurnEnd> {
    const { role, driver } = this.#role;
    try {
      let result = await driver.run(this, await this.#open(session));
      if (result.stop.kind === 'restart')
        result = await driver.run(this, await this.#restart(result.stop.reason));
      const { stop, hasAdvanced } = result;
      if (stop.kind === 'restart' && !hasAdvanced) return { kind: 'refused', reason: stop.refusal };
      if (stop.kind !== 'restart' && stop.kind !== 'interrupted') return stop;
      // If the first prompt alone is over the limit, every later turn would be interrupted in the same way.
      const tokens = this.#gauge.oversizedOpeningTokens;
      return tokens === null
        ? { kind: 'interrupted' }
        : { kind: 'refused', reason: whyOversized(role, tokens, this.#limit) };
    } finally {
      this.#over.abort();
    }
  }

  async beginStep(wanted: StepNews): Promise<Step | null> {
    if (this.#toolCallsSinceCheckpoint >= TOOL_CALLS_PER_CHECKPOINT) await this.#saveProgress();
    if (this.#gauge.isFull || this.#modelCalls >= MAX_CALLS_PER_TURN) return null;
    this.#modelCalls++;
    const callId = randomUUID();
    const permit = childController(this.#over.signal);
    const giveUp = childController(permit.signal, this.signal, this.#runner.stopping).signal;
    // Wait for the permit before asking the coordinator, so a long wait cannot outdate its budget check or its mail.
    const news = (await takeCallPermit(this.#runner, this.#role.limit, { giveUp, leave: permit.signal }))
      ? await this.#held.demand(BEGIN_STEP, { callId, news: wanted, isFresh: this.#isFresh })
      : null;
    if (news === null) {
      permit.abort();
      return null;
    }
    const endTrace = traceModelCall(this.#held.bus, this.#held.trace, this.#role);
    return {
      news: wanted === 'none' ? '' : [news, this.#gauge.takeWarning()].filter(Boolean).join('\n\n'),
      end: async (usage, said = ''): Promise<void> => {
        permit.abort();
        if (usage === 'unknown') return;
        endTrace(usage);
        if (usage) this.#gauge.count(usage);
        await this.#held.deliver(END_CALL, {
          callId,
          usage: usage && { ...usage, model: excerpt(this.#role.redact(usage.model), MAX_TITLE_CHARS) },
          said: noteOf(said, this.#role),
        });
      },
    };
  }

  recordedOutcome(callId: string): Promise<ToolOutcome | null> {
    return this.#held.demand(READ_EFFECT, { callId });
  }

  heartbeat(): Promise<void> {
    return this.#held.renew();
  }

  /** The stored conversation, or a fresh one if the stored one is lost, too long or in another format. */
  async #open(session: TurnGrant['session']): Promise<Transcript> {
    const { format } = this.#role.driver;
    if (!session) return Transcript.start(this.#held, format, null);
    const { sessionId, contextTokens: tokens } = session;
    const limit = this.#limit.tokens;
    if (session.format !== format) return this.#restart('The role has another model now.');
    if (tokens > limit) return this.#restart(`The conversation grew to ${tokens} tokens, past its ${limit}.`);
    const stored = await Transcript.read(this.#held, sessionId, session.pages);
    if (!stored || (stored.entries.length === 0 && tokens > 0))
      return this.#restart('The transcript is lost.');
    this.#gauge = new ContextGauge(limit, { tokens, hasWarned: stored.mentions(CHECKPOINT_WARNING) });
    this.#isFresh = stored.entries.length === 0;
    return stored;
  }

  async #restart(because: string): Promise<Transcript> {
    await this.#saveProgress();
    this.#gauge = new ContextGauge(this.#limit.tokens);
    this.#isFresh = true;
    return Transcript.start(this.#held, this.#role.driver.format, noteOf(because, this.#role));
  }

  async #callTool({ name, call }: Tool, callId: string, input: unknown): Promise<ToolOutcome> {
    const outcome = await traceToolCall(this.#held.bus, this.#held.trace, name, () => call(callId, input));
    const isCheckpoint = name === 'checkpoint' && !outcome.isError;
    this.#toolCallsSinceCheckpoint = isCheckpoint ? 0 : this.#toolCallsSinceCheckpoint + 1;
    return outcome.isError ? { ...outcome, text: this.#role.redact(outcome.text) } : outcome;
  }

  async #saveProgress(): Promise<void> {
    this.#toolCallsSinceCheckpoint = 0;
    await this.#held.demand(SAVE_PROGRESS, {});
  }
}

/** Redacts a text and shortens it to a note's length, in that order, because half a key would not be recognised. */
export function noteOf(text: string, { redact }: Pick<FilledRole, 'redact'>): string {
  return excerpt(redact(text), MAX_NOTE_CHARS);
}
