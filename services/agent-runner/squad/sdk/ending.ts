/** Follows the SDK's messages to their end, and says how the run ended. */
import type { SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk';
import { MAX_NOTE_CHARS } from '#contracts';
import { messageOf } from '#kit';
import { BLOCKED } from '../../models/failure.ts';
import { type Stop, stopFor, UNREADABLE } from '../driver/stop.ts';
import { OVERFLOW } from './failure.ts';
import type { Meter } from './meter.ts';
import { SERVER_NAME } from './tool-server.ts';

const TOO_LONG = /prompt is too long|exceeds? (?:the )?context (?:limit|window)|maximum context length/i;
const CUT_OFF = /output token maximum/i;
const TOKEN_LIMIT: Stop = {
  kind: 'refused',
  reason:
    'Its replies are cut off at the token limit. Raise CLAUDE_CODE_MAX_OUTPUT_TOKENS in the role\'s "env".',
};

interface Run {
  meter: Meter;
  /** The last part of what the SDK's process has written to stderr. */
  stderr(): string;
  isResumed: boolean;
}

export async function endingOf(messages: AsyncIterable<SDKMessage>, run: Run): Promise<Stop> {
  const { meter, stderr } = run;
  let result: SDKResultMessage | undefined;
  let failure = 'it gave no result';
  try {
    for await (const message of messages) {
      if (message.type === 'result') result = message;
      if (lacksOurTools(message)) meter.stop = crashed("did not connect to the squad's tools.");
    }
  } catch (error) {
    // The SDK also throws after any error result, so this message is used only if there is no result.
    failure = messageOf(error);
  }
  const stop = meter.stop ?? meter.rejection;
  return stop ?? (result ? stopAfter(result, run) : crashed(`ended early: ${failure} ${stderr()}`));
}

function lacksOurTools(message: SDKMessage): boolean {
  if (message.type !== 'system' || message.subtype !== 'init') return false;
  return !message.mcp_servers.some(({ name, status }) => name === SERVER_NAME && status === 'connected');
}

function stopAfter(result: SDKResultMessage, { meter, isResumed }: Run): Stop {
  const [denial] = result.permission_denials;
  if (denial) return crashed(`denied the tool ${denial.tool_name}. Check this host's managed settings.`);
  if (!result.is_error) return { kind: 'finished' };

  const text = result.subtype === 'success' ? result.result : result.errors.join(' ');
  // When the last reply filled the context, the SDK reports an overflow itself, without making a call.
  if (TOO_LONG.test(text) || result.stop_reason === 'model_context_window_exceeded') return OVERFLOW;
  if (result.stop_reason === 'refusal') return stopFor(BLOCKED);
  if (CUT_OFF.test(text)) return TOKEN_LIMIT;
  return isResumed && meter.counts.asked === 0 ? UNREADABLE : crashed(`failed: ${text}`);
}

function crashed(what: string): Stop {
  return { kind: 'crashed', reason: `The Claude Agent SDK ${what}`.trim().slice(0, MAX_NOTE_CHARS) };
}
