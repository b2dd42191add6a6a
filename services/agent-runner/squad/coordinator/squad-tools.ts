/** The squad tools, such as tasks, mail and files. The runner forwards each call to the coordinator, which runs it. */
import { createHash } from 'node:crypto';
import { memoize } from 'es-toolkit';
import { z } from 'zod';
import {
  CALL_TOOL,
  MAX_BODY_CHARS,
  MAX_TITLE_CHARS,
  SQUAD_TOOLS,
  type SquadAgent,
  type SquadToolName,
  type ToolOutcome,
  toolNamesFor,
} from '#contracts';
import { jsonBytes } from '#kit';
import type { Tool } from '../driver/driver.ts';
import type { HeldLease } from './lease.ts';

/** The largest tool input sent to the coordinator. Any valid input is smaller, and this fits NATS's 1 MB limit. */
const MAX_INPUT_BYTES = 768 * 1024;

type Caller = Pick<SquadAgent, 'type' | 'specialization'>;

export function squadToolDefinitions(agent: Caller): (Omit<Tool, 'call'> & { name: SquadToolName })[] {
  return toolNamesFor(agent).map((name) => ({
    name,
    description: SQUAD_TOOLS[name].description,
    inputSchema: inputSchemaOf(name),
  }));
}

export function squadTools(agent: Caller, held: HeldLease): Tool[] {
  return squadToolDefinitions(agent).map(({ name, ...definition }) => ({
    name,
    ...definition,
    async call(callId: string, input: unknown = {}): Promise<ToolOutcome> {
      if (jsonBytes(input) > MAX_INPUT_BYTES)
        return toolError(`The input is too large. No text may be longer than ${MAX_BODY_CHARS} characters.`);
      const reply = await held.request(CALL_TOOL, { callId: shortCallId(callId), name, input });
      return reply.ok ? reply.value : toolError(reply.problem.detail);
    },
  }));
}

export function toolError(message: string): ToolOutcome {
  return { text: message, isError: true, endsTurn: false };
}

function shortCallId(callId: string): string {
  return callId.length <= MAX_TITLE_CHARS ? callId : createHash('sha256').update(callId).digest('hex');
}

/**
 * A tool's JSON Schema without patterns and maximum lengths. The coordinator enforces those anyway, they would cost
 * tokens in every model call, and local servers that compile a schema into a grammar fail on them.
 */
const inputSchemaOf = memoize((name: SquadToolName): Tool['inputSchema'] => {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(SQUAD_TOOLS[name].input, {
    io: 'input',
    override: ({ jsonSchema }) => {
      delete jsonSchema.pattern;
      delete jsonSchema.maxLength;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema;
});
