import type { FileContent, WrittenFile } from '#contracts';
import type { Tool } from '../driver/driver.ts';

export type McpServer =
  { command: string[]; env: Record<string, string> } | { url: string; headers: Record<string, string> };

export interface LocalToolsSetup {
  shell: boolean;
  web: boolean;
  mcp: Record<string, McpServer>;
  /** That of agora.yaml. */
  folder: string;
  hostEnv: NodeJS.ProcessEnv;
  redact(text: string): string;
}

/** What a call came to, before it is redacted, cut to size and recorded. */
export interface ToolResult {
  text: string;
  isError: boolean;
  /** For people: what the tool was asked. */
  subject?: string;
  /** The call was cut off, so nobody knows whether it had an effect. */
  mayHaveRun?: boolean;
  written?: WrittenFile[];
  deleted?: FileContent[];
}

export interface LocalTool extends Omit<Tool, 'call'> {
  /** Its calls read and change the mission's files, so each waits until the one before is recorded. */
  isSequential?: boolean;
  /**
   * For a tool whose effects lie outside the mission and must not be repeated: the call's `subject`, which is
   * recorded before it runs.
   */
  intentOf?(input: unknown): string;
  run(input: unknown): Promise<ToolResult>;
}

export interface LocalTools {
  tools: LocalTool[];
  /** Added to the system prompt. */
  instructions?: string;
  close?(): Promise<void>;
}

export function failure(text: string): ToolResult {
  return { text, isError: true };
}
