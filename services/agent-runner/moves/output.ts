/** Turns any agent's response into the texts that are stored: reasoning split off, secrets redacted, sizes limited. */
import { type Attempt, type Fault, MAX_REPLY_BYTES, MAX_STDERR_BYTES } from '#contracts';
import { firstBytes, lastBytes } from '../process/index.ts';
import { ONLY_REASONING, TOO_LONG } from './players/faults.ts';
import type { Response } from './players/player.ts';
import { type SplitReply, splitReasoning } from './reply/split-reasoning.ts';

const MAX_MODEL_NAME_BYTES = 200;

interface Output {
  texts: Pick<Attempt, 'reply' | 'reasoning' | 'stderr' | 'model'>;
  ending: SplitReply['ending'];
  /** Set when the reply must not be read as a move. */
  fault: Fault | undefined;
}

/** Builds the texts to store. Each is redacted before it is truncated, because half a key would not be recognised. */
export function outputOf(response: Response, redact: (text: string) => string): Output {
  const { stderr, model, reasoning: separate = '' } = response;
  const split = splitReasoning(response.reply);
  const reply = firstBytes(redact(split.answer), MAX_REPLY_BYTES);
  const thoughts = [separate, split.reasoning].filter((text) => text.trim() !== '').join('\n\n');
  const reasoning = firstBytes(redact(thoughts), MAX_REPLY_BYTES - Buffer.byteLength(reply));
  return {
    texts: {
      reply,
      ...(reasoning && { reasoning }),
      stderr: stderr ? lastBytes(redact(stderr), MAX_STDERR_BYTES) : null,
      model: model ? firstBytes(redact(model), MAX_MODEL_NAME_BYTES) : null,
    },
    ending: split.ending,
    fault: faultOf(response, split),
  };
}

function faultOf(
  { reply, reasoning = '', tokens, fault }: Response,
  { answer, ending }: SplitReply,
): Fault | undefined {
  if (Buffer.byteLength(reply) + Buffer.byteLength(reasoning) > MAX_REPLY_BYTES) return TOO_LONG;
  // A server that hides the reasoning still reports its tokens, which shows that the model did reason.
  const hasReasonedApart = reasoning.trim() !== '' || (reply.trim() === '' && Boolean(tokens?.reasoning));
  const isAllReasoning = ending === 'merged' || (answer.trim() === '' && hasReasonedApart);
  return fault ?? (isAllReasoning ? ONLY_REASONING : undefined);
}
