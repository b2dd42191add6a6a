import { z } from 'zod';
import type { FileContent, WrittenFile } from '#contracts';
import type { Tool } from '../driver/driver.ts';

export type McpServer =
  { command: string[]; env: Record<string, string> } | { url: string; headers: Record<string, string> };

export interface LocalToolsSetup {
  shell: boolean;
  web: boolean;
  mcp: Record<string, McpServer>;
  /** The folder of agora.yaml. */
  folder: string;
  hostEnv: NodeJS.ProcessEnv;
  /** Removes this runner's keys from a text. */
  redact(text: string): string;
}

/** The result of a tool call, before it is redacted, shortened and recorded. */
export interface ToolResult {
  text: string;
  isError: boolean;
  /** What the tool was asked, such as a command or a URL. It is shown in the activity feed. */
  subject?: string;
  /** Whether the call failed but may have had an effect. It is false for a tool that is safe to repeat. */
  mayHaveRun?: boolean;
  written?: WrittenFile[];
  deleted?: FileContent[];
}

export interface LocalTool extends Omit<Tool, 'call'> {
  /** Whether each call must wait until the previous one is recorded, as for a tool that changes the mission's files. */
  isSequential?: boolean;
  /**
   * Set for a tool whose effects lie outside the mission and must not be repeated. It returns the call's `subject`,
   * which is recorded before the call runs.
   */
  intentOf?(input: unknown): string;
  run(input: unknown): Promise<ToolResult>;
}

export interface LocalTools {
  tools: LocalTool[];
  /** Instructions for these tools, which are added to the agent's system prompt. */
  instructions?: string;
  close?(): Promise<void>;
}

export function failure(text: string): ToolResult {
  return { text, isError: true };
}

/** A tool whose input is checked against the schema that the model was shown. */
export function typedTool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input) => Promise<ToolResult>,
): LocalTool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    description,
    inputSchema,
    async run(input): Promise<ToolResult> {
      const parsed = schema.safeParse(input);
      return parsed.success ? run(parsed.data) : failure(z.prettifyError(parsed.error));
    },
  };
}
