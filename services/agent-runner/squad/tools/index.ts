/** The tools that a runner runs itself. The shell and MCP code is imported only by a turn that needs it. */

import type { HeldLease } from '../coordinator/lease.ts';
import type { Tool } from '../driver/driver.ts';
import type { LocalTools, LocalToolsSetup } from './local-tool.ts';
import { recorded } from './recorded.ts';
import { withDistinctNames } from './tool-names.ts';
import { webFetchTool } from './web-fetch.ts';

export type { LocalToolsSetup, McpServer } from './local-tool.ts';

export async function openLocalTools(
  setup: LocalToolsSetup,
  held: HeldLease,
): Promise<{ tools: Tool[]; instructions: string[]; close(): Promise<void> }> {
  const opening: Promise<LocalTools>[] = [
    ...(setup.shell ? [import('./shell/bash.ts').then(({ openShell }) => openShell(setup, held))] : []),
    ...Object.entries(setup.mcp).map(([name, server]) =>
      import('./mcp/client.ts').then(({ openMcpServer }) => openMcpServer(name, server, setup, held)),
    ),
  ];
  const sources = await Promise.all(opening);
  const ownOrigins = [setup.hostEnv.AGORA_PUBLIC_URL ?? ''].filter((url) => URL.canParse(url));
  const tools = [
    ...(setup.web ? [webFetchTool({ refusedOrigins: ownOrigins }, held.signal)] : []),
    ...sources.flatMap((source) => source.tools),
  ];
  return {
    tools: withDistinctNames(tools).map((tool) => recorded(tool, held, setup.redact)),
    instructions: sources.flatMap((source) => source.instructions || []),
    async close(): Promise<void> {
      await Promise.all(sources.map((source) => source.close?.()));
    },
  };
}
