/**
 * The requests by which a runner runs one turn of an agent. Every request is safe to retry. A runner retries for as
 * long as the answer is 503, and a few times after a 500. A 409 means that the lease has ended, and the runner must
 * stop the turn at once.
 */
import { z } from 'zod';
import { roleSchema } from '../agents/roles.ts';
import type { ChannelSpec } from '../bus/specs.ts';
import { leaseSchema, squadAgentSchema } from './agent.ts';
import { fileContentSchema, writtenFileSchema } from './files.ts';
import { squadRequest } from './requests.ts';
import { missionTermsSchema } from './terms.ts';
import { MAX_NOTE_CHARS, MAX_TITLE_CHARS } from './text.ts';
import { MAX_MAIL_WAIT_SECONDS, toolOutcomeSchema } from './tools.ts';

/** The most model calls in one turn. The agent then queues for another turn, so a mission's `maxTurns` bounds any loop. */
export const MAX_CALLS_PER_TURN = 25;
export const MAX_TRANSCRIPT_PAGE_CHARS = 128 * 1024;

/** Announces that an agent of the topic's role is ready to run. A message can be lost, so runners also poll. */
export const TURN_DUE: ChannelSpec<null> = { name: 'turn-due', schema: z.null() };

const leased = z.object({
  lease: leaseSchema,
  isRepeat: z.boolean().optional().describe('An earlier copy of this request may still be on its way.'),
});

export const turnGrantSchema = z.object({
  lease: leaseSchema,
  leaseMs: z.int().describe('How long the lease lasts. Renew it several times within this period.'),
  agent: squadAgentSchema,
  terms: missionTermsSchema,
  session: z
    .object({
      sessionId: z.string(),
      format: z.string().describe("The transcript's format. A driver with another format starts afresh."),
      pages: z.int().describe('The number of pages in the transcript.'),
      contextTokens: z.int().describe('The size of the conversation at its last model call.'),
    })
    .nullable(),
  trace: z.record(z.string(), z.string()).optional().describe('The W3C trace context of the turn.'),
});
export type TurnGrant = z.infer<typeof turnGrantSchema>;

/** Leases the agent that has been due the longest, if any. Repeating a `claimId` gives the same turn. */
export const CLAIM_TURN = squadRequest(
  'claim-turn',
  z.object({ claimId: z.uuid(), runnerId: z.string(), roles: z.array(roleSchema) }),
  turnGrantSchema.nullable(),
);

export const RENEW_LEASE = squadRequest('renew-lease', leased, z.null());

/** Saves an automatic checkpoint, if the agent has done anything since its last checkpoint. */
export const SAVE_PROGRESS = squadRequest('save-progress', leased, z.null());

const callRef = leased.extend({ callId: z.string().min(1).max(MAX_TITLE_CHARS) });

/**
 * What the model is told before a call. `context` is the context packet, which opens a turn. `mail` is a `[MAIL]`
 * line for each new message. `none` is for a call that cannot carry a new message, such as a web search.
 */
const stepNewsSchema = z.enum(['context', 'mail', 'none']);
export type StepNews = z.infer<typeof stepNewsSchema>;

/**
 * Sent before every model call. One transaction allows the call and answers with the news for the model, or ''.
 * Null means that the call is not allowed, and the runner must end the turn as `interrupted`.
 */
export const BEGIN_STEP = squadRequest(
  'begin-step',
  callRef.extend({
    news: stepNewsSchema,
    isFresh: z
      .boolean()
      .optional()
      .describe('The conversation is new, so it needs the whole context packet.'),
  }),
  z.string().nullable(),
);

export const usageSchema = z.object({
  model: z.string().max(MAX_TITLE_CHARS),
  inputTokens: z.int().min(0).describe('Cached input included.'),
  outputTokens: z.int().min(0).describe('Reasoning included.'),
  cachedInputTokens: z.int().min(0).optional(),
  cacheWriteTokens: z.int().min(0).optional(),
  reasoningTokens: z.int().min(0).optional(),
  costUsd: z.number().min(0).nullable().describe('Null for a model with no price.'),
  isAside: z
    .boolean()
    .optional()
    .describe("Not a step of the conversation, such as a web search's own call."),
  checkInputTokens: z
    .int()
    .min(0)
    .optional()
    .describe(
      'The part of `inputTokens` that went to a second call, which checked that the prompt was not cut.',
    ),
});
export type Usage = z.infer<typeof usageSchema>;

/** The size in tokens of the conversation that a call sent. */
export function promptTokensOf({ inputTokens, checkInputTokens = 0 }: Usage): number {
  return inputTokens - checkInputTokens;
}

/**
 * Charges a model call once, even after the lease has ended, because the money is spent either way. `usage` is null if
 * the provider rejected the call. A call that is never ended is reported as being of unknown cost.
 */
export const END_CALL = squadRequest(
  'end-call',
  callRef.extend({ usage: usageSchema.nullable(), said: z.string().max(MAX_NOTE_CHARS) }),
  z.null(),
);

/**
 * Validates the input of one of SQUAD_TOOLS and runs the tool. An effect is recorded with its outcome, and the same
 * `callId` gets that outcome again, even in a later turn. An outside worker's waitForMail blocks until mail arrives.
 */
export const CALL_TOOL = {
  ...squadRequest('call-tool', callRef.extend({ name: z.string(), input: z.unknown() }), toolOutcomeSchema),
  timeoutMs: (MAX_MAIL_WAIT_SECONDS + 5) * 1000,
};

/** The recorded outcome of a call to a tool that the runner runs itself, or null if there is none. */
export const READ_EFFECT = squadRequest('effect', callRef, toolOutcomeSchema.nullable());

/**
 * Sent before a tool call that is not safe to repeat. Until RECORD_EFFECT replaces it, `outcome` is the call's
 * recorded outcome, and the agent's checkpoints say that the call may have run.
 */
export const RECORD_INTENT = squadRequest(
  'record-intent',
  callRef.extend({ summary: z.string().max(MAX_NOTE_CHARS), outcome: toolOutcomeSchema }),
  z.null(),
);

/** Records the outcome of a tool that the runner ran, and saves its file changes. Answers with the final outcome. */
export const RECORD_EFFECT = squadRequest(
  'record-effect',
  callRef.extend({
    summary: z.string().max(MAX_NOTE_CHARS).describe('For people: "Bash wc -l games.csv".'),
    outcome: toolOutcomeSchema,
    written: z.array(writtenFileSchema),
    deleted: z
      .array(fileContentSchema)
      .describe('The deleted files, in the versions that the tool was given.'),
    mayHaveRun: z
      .boolean()
      .optional()
      .describe('The call was cut off, so nobody knows whether it had an effect.'),
  }),
  toolOutcomeSchema,
);

const sessionRef = leased.extend({ sessionId: z.string().max(MAX_TITLE_CHARS) });

/** Begins a fresh conversation, and drops the transcript of the one before. */
export const START_SESSION = squadRequest(
  'start-session',
  sessionRef.extend({
    format: z.string(),
    because: z
      .string()
      .max(MAX_NOTE_CHARS)
      .nullable()
      .describe('Why the previous conversation is not resumed.'),
  }),
  z.null(),
);

/** Stores one page of a transcript. Pages are numbered from 0, and storing the same page again does nothing. */
export const APPEND_TRANSCRIPT = squadRequest(
  'append-transcript',
  sessionRef.extend({ page: z.int().min(0), text: z.string().max(MAX_TRANSCRIPT_PAGE_CHARS) }),
  z.null(),
);

/** The pages from `page` on, as many as fit one message. Empty past the last page, and null if pages are missing. */
export const READ_TRANSCRIPT = squadRequest(
  'transcript',
  sessionRef.extend({ page: z.int().min(0) }),
  z.array(z.string()).nullable(),
);

const reason = z.string().max(MAX_NOTE_CHARS);

export const turnEndSchema = z.discriminatedUnion('kind', [
  /** The model ended its reply, or a tool ended the turn. */
  z.object({ kind: z.literal('finished') }),
  /** The agent has more to do, but BEGIN_STEP was refused, the runner is stopping, or the context is full. */
  z.object({ kind: z.literal('interrupted') }),
  /** The provider is down, or a rate or usage limit is reached. The agent is retried after a backoff. */
  z.object({ kind: z.literal('outage'), reason, retryAfterMs: z.number().optional() }),
  /** The provider refuses the key, the model or the request. The mission pauses. */
  z.object({ kind: z.literal('refused'), reason }),
  /** A failure in Agora itself, such as the death of the SDK's process. */
  z.object({ kind: z.literal('crashed'), reason }),
]);
export type TurnEnd = z.infer<typeof turnEndSchema>;

/** Gives the lease back. Does nothing if the lease has already ended. */
export const END_TURN = squadRequest('end-turn', leased.extend({ end: turnEndSchema }), z.null());
