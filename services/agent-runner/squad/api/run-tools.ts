import type { ToolCallPart, ToolModelMessage } from 'ai';
import type { ToolOutcome } from '#contracts';
import { isObject, sendableName } from '../../models/tool-calls.ts';
import { toolError } from '../coordinator/squad-tools.ts';
import type { AgentTurn } from '../driver/driver.ts';

/**
 * Runs the tool calls of one reply, in order. `replyId` is the reply's position in its conversation, so a later turn
 * that finds the calls unanswered uses the same call ids, and no effect is repeated.
 */
export async function runTools(
  turn: AgentTurn,
  calls: readonly ToolCallPart[],
  replyId: string,
): Promise<{ results: ToolModelMessage; endsTurn: boolean }> {
  const results: ToolModelMessage = { role: 'tool', content: [] };
  let endsTurn = false;
  for (const [index, call] of calls.entries()) {
    const outcome = await runTool(turn, call, `${replyId}.${index}`);
    endsTurn ||= outcome.endsTurn;
    results.content.push({
      type: 'tool-result',
      toolCallId: call.toolCallId,
      toolName: sendableName(call.toolName),
      output: {
        type: outcome.isError ? 'error-text' : 'text',
        // Providers refuse a request that holds half a surrogate pair.
        value: outcome.text.toWellFormed() || '(nothing)',
      },
    });
  }
  return { results, endsTurn };
}

async function runTool(
  turn: AgentTurn,
  { toolName, input }: ToolCallPart,
  callId: string,
): Promise<ToolOutcome> {
  const { tools } = turn;
  const tool = tools.find(({ name }) => name === toolName);
  if (!tool)
    return (
      (await turn.recordedOutcome(callId)) ??
      toolError(`There is no such tool. Yours are ${tools.map(({ name }) => name).join(', ')}.`)
    );
  if (!isObject(input))
    return toolError('The arguments are not a JSON object. If they were cut off, send less in one call.');
  return tool.call(callId, input);
}
