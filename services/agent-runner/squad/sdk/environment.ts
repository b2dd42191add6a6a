/** Builds the environment of the SDK's process, which needs no network but the proxy, and no file but its home. */
import { join } from 'node:path';
import { type Environment, pickVariables } from '../../process/index.ts';
import type { Access } from './access.ts';
import type { MeteringProxy } from './proxy.ts';

/** The longest delay that a timer accepts. It turns the SDK's timeouts off, as the proxy and tools have their own. */
export const NEVER_MS = 2 ** 31 - 1;

const PROJECT = 'squad';
const INHERITED = ['PATH', 'TZ', 'LANG', 'LC_*', 'LD_LIBRARY_PATH'];

const EXTRAS_OFF = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO: '1',
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
  CLAUDE_CODE_TOTAL_TOKENS_REMINDER: 'off',
  ENABLE_TOOL_SEARCH: 'false',
};

/** Turns off the SDK's retries, model fallbacks and compaction, because Agora handles failures and full contexts. */
const RECOVERY_OFF = {
  CLAUDE_CODE_MAX_RETRIES: '0',
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
  CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_MODEL_ACCESS_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
  DISABLE_COMPACT: '1',
};

const TIMEOUTS_OFF = {
  API_TIMEOUT_MS: String(NEVER_MS),
  API_FORCE_IDLE_TIMEOUT: '0',
  CLAUDE_ENABLE_BYTE_WATCHDOG: '0',
  CLAUDE_ENABLE_STREAM_WATCHDOG: '0',
  CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '0',
  CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT: '0',
  MCP_TOOL_TIMEOUT: String(NEVER_MS),
};

export function transcriptPath(home: string, sessionId: string): string {
  return join(home, 'projects', PROJECT, `${sessionId}.jsonl`);
}

export function childEnvironment(
  home: string,
  proxy: MeteringProxy,
  { access, hostEnv }: { access: Access; hostEnv: NodeJS.ProcessEnv },
): Environment {
  return {
    ...pickVariables(hostEnv, INHERITED),
    ...access.tuning,
    ...EXTRAS_OFF,
    ...RECOVERY_OFF,
    ...TIMEOUTS_OFF,
    HOME: home,
    TMPDIR: home,
    CLAUDE_CONFIG_DIR: home,
    CLAUDE_CODE_PROJECT_DIR_NAME: PROJECT,
    CLAUDE_CODE_EAGER_FLUSH: '1',
    ANTHROPIC_BASE_URL: proxy.url,
    [access.variable]: proxy.secret,
  };
}
