import { isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { packageRoot } from '../kit/package-root.ts';
import { UsageError } from './errors.ts';

export interface Settings {
  /** The folder in which the user typed the command. Relative paths and agora.yaml are resolved from it. */
  workDir: string;
  home: string;
  tools: string;
  host: string;
  port: number;
  /** The gateway's URL, as reached from this machine. */
  url: string;
  env: NodeJS.ProcessEnv;
}

export const runsAsRoot = process.getuid?.() === 0;

const userFolders = envPaths('agora', { suffix: '' });

// Where servers are installed. Under root, Postgres runs as another user, who cannot reach inside root's home.
const DEFAULT_TOOLS = runsAsRoot ? '/var/cache/agora' : userFolders.cache;

const PORT_RULE = 'must be a port number from 1 to 65535';

export const variablesSchema = z.object({
  AGORA_HOME: z.string().default(userFolders.data).meta({
    description: 'Data and logs.',
    defaultText: '`~/.local/share/agora`; on macOS `~/Library/Application Support/agora`',
  }),
  AGORA_TOOLS: z.string().default(DEFAULT_TOOLS).meta({
    description: 'The servers that Agora installed.',
    defaultText: '`~/.cache/agora`; on macOS `~/Library/Caches/agora`; for root `/var/cache/agora`',
  }),
  AGORA_HOST: z.string().default('127.0.0.1'),
  AGORA_PORT: z.coerce
    .number(PORT_RULE)
    .int(PORT_RULE)
    .min(1, PORT_RULE)
    .max(65_535, PORT_RULE)
    .default(8080),
});

/** Reads the stack's own settings. An empty variable counts as unset. Each service checks its other variables. */
export function readSettings(rawEnv: NodeJS.ProcessEnv): Settings {
  const env = Object.fromEntries(Object.entries(rawEnv).filter(([, value]) => value));
  const parsed = variablesSchema.safeParse(env);
  if (!parsed.success) {
    throw new UsageError(
      parsed.error.issues.map(({ path, message }) => `${path.join('.')} ${message}.`).join('\n'),
    );
  }
  const { AGORA_HOME, AGORA_TOOLS, AGORA_HOST: host, AGORA_PORT: port } = parsed.data;
  const workDir = findWorkDir(env);
  return {
    workDir,
    home: resolve(workDir, AGORA_HOME),
    tools: resolve(workDir, AGORA_TOOLS),
    host,
    port,
    url: `http://${dialableHost(host)}:${port}`,
    env: rawEnv,
  };
}

/**
 * The folder in which the user typed the command. npm runs Agora's scripts in the package's folder, and passes the
 * user's in INIT_CWD. In any other working folder, INIT_CWD was inherited from an unrelated npm script.
 */
export function findWorkDir({ INIT_CWD }: NodeJS.ProcessEnv): string {
  return INIT_CWD && process.cwd() === packageRoot ? INIT_CWD : process.cwd();
}

export function agentsFileOf({ workDir, env }: Settings): string {
  return resolve(workDir, env.AGORA_CONFIG || 'agora.yaml');
}

function dialableHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return '127.0.0.1';
  return isIPv6(host) ? `[${host}]` : host;
}
