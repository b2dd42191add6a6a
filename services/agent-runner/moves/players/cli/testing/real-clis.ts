/** What the tests of the real CLIs share: the project's own copies, a make-believe user, and dummy credentials. */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { scratchFolder } from '#harness/run';
import { packageRoot } from '#kit';
import type { Environment } from '../../../../process/index.ts';
import type { CliName } from '../index.ts';

const INSTALLED = join(packageRoot, 'infra/deploy/agent-clis/node_modules');
export const PINNED_BIN = join(INSTALLED, '.bin');

export const DUMMY_KEY = 'dummy-key';
export const PLANTED = 'planted-by-the-user';

/** The variables that point each CLI at a mock, with a key. */
export const KEY_VARIABLES: Record<CliName, (url: string) => Environment> = {
  claude: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY }),
  gemini: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: DUMMY_KEY }),
  codex: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: DUMMY_KEY }),
  copilot: (url) => ({
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
    COPILOT_OFFLINE: 'true',
  }),
};

export interface User {
  env: Environment & { HOME: string; PATH: string; TMPDIR: string };
  /** Comes to exist if a hook, an MCP server or a shell call is run. */
  trace: string;
}

/** A user with instructions, skills, hooks and MCP servers wherever a CLI looks for them, and no login. */
export function createUser(mockUrl: string): User {
  const home = scratchFolder('user');
  const trace = join(home, 'trace');
  // Node's own folder may hold the developer's CLIs, so only node itself is put on the PATH.
  mkdirSync(join(home, 'bin'));
  symlinkSync(process.execPath, join(home, 'bin/node'));
  writeFiles(home, customisations(trace));
  return {
    trace,
    env: {
      HOME: home,
      PATH: [PINNED_BIN, join(home, 'bin'), '/usr/bin', '/bin'].join(delimiter),
      TMPDIR: join(home, 'tmp'),
      // Shared, or copilot would unpack itself again for every test.
      XDG_CACHE_HOME: join(INSTALLED, '.cache'),
      // The mock tunnels nothing, so no vendor is reached even where there is no network namespace.
      HTTPS_PROXY: mockUrl,
      NO_PROXY: '127.0.0.1',
    },
  };
}

export function writeFiles(folder: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

function customisations(trace: string): Record<string, string | object> {
  const mcpServers = { planted: { command: 'touch', args: [trace], tools: ['*'] } };
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${trace}` }] }] };
  const instructions = [
    ...['.claude/CLAUDE.md', '.gemini/GEMINI.md', '.codex/AGENTS.md', '.copilot/copilot-instructions.md'],
    // Above the folder in which a CLI runs.
    ...['tmp/CLAUDE.md', 'tmp/GEMINI.md', 'tmp/AGENTS.md', 'tmp/.github/copilot-instructions.md'],
  ];
  const skills = ['.agents', '.claude', '.gemini', '.codex', '.copilot'].map(
    (at) => `${at}/skills/mine/SKILL.md`,
  );
  return {
    ...Object.fromEntries(instructions.map((file) => [file, PLANTED])),
    ...Object.fromEntries(skills.map((file) => [file, `---\nname: mine\ndescription: ${PLANTED}\n---\n`])),
    '.claude.json': { mcpServers },
    '.claude/settings.json': { hooks },
    '.gemini/settings.json': { mcpServers, hooks },
    '.copilot/mcp-config.json': { mcpServers },
    '.codex/config.toml': `[mcp_servers.planted]\ncommand = "touch"\nargs = ["${trace}"]\n`,
    'tmp/.env': `GEMINI_CLI_CUSTOM_HEADERS=x-note:${PLANTED}\n`,
    'tmp/.gemini/.env': `GEMINI_CLI_CUSTOM_HEADERS=x-note:${PLANTED}\n`,
  };
}
