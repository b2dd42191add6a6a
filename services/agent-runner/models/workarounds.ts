/**
 * Changes to a request that some servers require and others reject. A rejected request is free, so a workaround is
 * tried when its error appears, and kept for later calls if it helped. No workaround affects sampling.
 */
import { omit } from 'es-toolkit';
import { REASONING_FIELDS } from './chat-format.ts';
import type { ProviderName } from './settings.ts';
import type { HttpError } from './transport.ts';

type Message = { role: string; content?: unknown } & Record<string, unknown>;
/** The JSON body of a request to a model, as a provider's adapter wrote it. */
export type RequestBody = { messages?: Message[] } & Record<string, unknown>;

interface Workaround {
  /** Matches the error message that this workaround fixes. */
  error: RegExp;
  /** Rewrites a Chat Completions request. A workaround without `change` is applied by the adapter instead. */
  change?(body: RequestBody): RequestBody;
}

/** The workarounds, in the order in which they are applied. */
const WORKAROUNDS = {
  max_completion_tokens: {
    error:
      /max_completion_tokens|max_tokens.{0,40}(?:unsupported|not supported)|(?:unsupported|unknown|unrecognized).{0,40}max_tokens/i,
    change: ({ max_tokens, ...body }) => (max_tokens ? { ...body, max_completion_tokens: max_tokens } : body),
  },
  alternate_roles: {
    error: /\b(?:roles?|user|alternate)\b|message.order/i,
    change: (body) => ({ ...body, messages: alternating(body.messages ?? []) }),
  },
  omit_reasoning: {
    error:
      /(?:reasoning|extra_content|thinking_blocks).{0,200}(?:unsupported|not (?:supported|permitted|allowed))|(?:unsupported|unknown|unrecognized|not permitted).{0,200}reasoning/is,
    change: (body) => withAssistantMessages(body, (message) => omit(message, REASONING_FIELDS) as Message),
  },
  require_reasoning_content: {
    error: /reasoning_content.{0,80}(?:passed back|missing|required)|missing.{0,20}reasoning_content/i,
    change: (body) => withAssistantMessages(body, (message) => ({ reasoning_content: '', ...message })),
  },
  /**
   * Claude rejects its earlier thinking blocks once the system prompt or the tools have changed, so drop the blocks.
   */
  drop_unbound_thinking: { error: /bound to a different conversation/i },
} satisfies Record<string, Workaround>;

export type WorkaroundName = keyof typeof WORKAROUNDS;
const ALL = Object.entries(WORKAROUNDS) as [WorkaroundName, Workaround][];

export function withWorkarounds(body: RequestBody, used: ReadonlySet<WorkaroundName>): RequestBody {
  return ALL.reduce(
    (changed, [name, { change }]) => (used.has(name) && change ? change(changed) : changed),
    body,
  );
}

/** Finds an untried workaround that matches the error and would change the request that was sent. */
export function workaroundFor(
  { message }: HttpError,
  sent: string,
  used: ReadonlySet<WorkaroundName>,
  adapter: ProviderName,
): WorkaroundName | undefined {
  const isChat = !['anthropic', 'openai', 'google'].includes(adapter);
  return ALL.find(
    ([name, { error, change }]) =>
      !used.has(name) &&
      error.test(message) &&
      (!change || (isChat && JSON.stringify(change(JSON.parse(sent))) !== sent)),
  )?.[0];
}

/** Inserts a filler reply before each user message that follows a user or tool message, as Mistral requires. */
function alternating(messages: readonly Message[]): Message[] {
  return messages.flatMap((message, index) => {
    const needsFiller = message.role === 'user' && ['tool', 'user'].includes(messages[index - 1]?.role ?? '');
    return needsFiller ? [{ role: 'assistant', content: 'Understood.' }, message] : message;
  });
}

function withAssistantMessages(body: RequestBody, change: (message: Message) => Message): RequestBody {
  return {
    ...body,
    messages: body.messages?.map((message) => (message.role === 'assistant' ? change(message) : message)),
  };
}
