import {
  excerpt,
  MAX_TITLE_CHARS,
  READ_EFFECT,
  RECORD_EFFECT,
  RECORD_INTENT,
  TOOL_PAGE_CHARS,
  type ToolOutcome,
} from '#contracts';
import { messageOf } from '#kit';
import type { HeldLease } from '../coordinator/lease.ts';
import type { Tool } from '../driver/driver.ts';
import { failure, type LocalTool } from './local-tool.ts';

/** The characters reserved in a shortened result for the line that says how much was left out. */
const GAP_CHARS = 80;

const MAY_HAVE_RUN =
  'The call may have run, and it was not repeated. Check whether it took effect before you make it again. If you cannot check, ask or say so.';

/**
 * Wraps a tool so that the coordinator records each call. A call is not run again if its outcome is recorded, or if it
 * was cut off after its intent (a note that it is about to run) was recorded.
 */
export function recorded(tool: LocalTool, held: HeldLease, redact: (text: string) => string): Tool {
  const inFlight = new Map<string, Promise<ToolOutcome>>();
  let latest: Promise<unknown> = Promise.resolve();
  // Redact before shortening, because half a secret would no longer be recognised.
  const outcomeOf = (text: string, isError: boolean): ToolOutcome => ({
    text: withinOnePage(redact(text)),
    isError,
    endsTurn: false,
  });

  async function runOnce(callId: string, input: unknown): Promise<ToolOutcome> {
    const earlier = await held.demand(READ_EFFECT, { callId });
    if (earlier) return earlier;
    const summaryOf = (subject: string): string =>
      excerpt(redact(`${tool.name} ${subject}`), MAX_TITLE_CHARS);
    if (tool.intentOf) {
      const outcome = outcomeOf(
        `This call was cut off before its result was recorded. ${MAY_HAVE_RUN}`,
        true,
      );
      await held.demand(RECORD_INTENT, { callId, summary: summaryOf(tool.intentOf(input)), outcome });
    }
    const effect = await tool.run(input).catch((error: unknown) => {
      if (!held.signal.aborted) held.bus.log.warn(redact(`${tool.name} failed: ${messageOf(error)}`));
      return failure(`${tool.name} failed: ${messageOf(error)}`);
    });
    const { text, isError, subject = '', written = [], deleted = [] } = effect;
    const call = { callId, summary: summaryOf(subject), mayHaveRun: effect.mayHaveRun };
    const outcome = outcomeOf(effect.mayHaveRun ? `${text}\n${MAY_HAVE_RUN}` : text, isError);
    const stored = await held.request(RECORD_EFFECT, { ...call, outcome, written, deleted });
    if (stored.ok) return stored.value;
    const unsaved = outcomeOf(`${text}\nNone of these changes was saved. ${stored.problem.detail}`, true);
    return held.demand(RECORD_EFFECT, { ...call, outcome: unsaved, written: [], deleted: [] });
  }

  return {
    name: tool.name,
    description: redact(tool.description),
    inputSchema: tool.inputSchema,
    call(callId, input): Promise<ToolOutcome> {
      const same = inFlight.get(callId);
      if (same) return same;
      const outcome = latest.then(() => runOnce(callId, input)).finally(() => inFlight.delete(callId));
      inFlight.set(callId, outcome);
      if (tool.isSequential) latest = outcome.catch(() => {});
      return outcome;
    },
  };
}

/** Cuts the middle out of a text longer than one page. The end stays, as commands report their result there. */
function withinOnePage(text: string): string {
  const kept = (TOOL_PAGE_CHARS - GAP_CHARS) / 2;
  const page =
    text.length <= TOOL_PAGE_CHARS
      ? text
      : `${text.slice(0, kept)}\n[${text.length - 2 * kept} characters left out]\n${text.slice(-kept)}`;
  // The cut may have split a surrogate pair, and providers reject a request that holds half of one.
  return page.toWellFormed();
}
