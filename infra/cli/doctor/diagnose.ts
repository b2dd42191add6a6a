import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from 'es-toolkit';
import type { RoleOffer } from '#contracts';
import { packageRoot } from '../../kit/package-root.ts';
import { runnerEnv } from '../../stack/environment.ts';
import { messageOf } from '../../stack/errors.ts';
import { checkHome, logsFolder, serverFolder } from '../../stack/home.ts';
import { installersFor } from '../../stack/install/install.ts';
import { checkPublicPort } from '../../stack/ports.ts';
import { checkReady } from '../../stack/readiness.ts';
import { SERVERS } from '../../stack/servers/index.ts';
import { explainMissing, findBinary } from '../../stack/servers/locate.ts';
import { isAtLeast, type Server } from '../../stack/servers/server.ts';
import type { Settings } from '../../stack/settings.ts';
import { readStatus } from '../../stack/status.ts';

const OLDEST_NODE = '20.19';

export interface Finding {
  subject: string;
  /** `warn` marks a problem with something optional, which does not stop Agora from running. */
  verdict: 'ok' | 'warn' | 'fail';
  /** What was found. For `warn` and `fail`, it also says how to fix the problem. */
  detail: string;
}

/** Looks at all that `agora up` needs, without installing or starting any of it. */
export async function diagnose(settings: Settings): Promise<Finding[]> {
  const findings = await Promise.all([
    check('Node.js', checkNode),
    check('Dashboard', checkDashboard),
    check('Data folder', () => checkData(settings)),
    ...SERVERS.map((server) => check(server.title, () => checkServer(server, settings), server.optional)),
    check('Stack', () => checkStack(settings)),
    examineAgents(settings),
  ]);
  return findings.flat();
}

/** Turns a check into a finding. `run` returns what it found, or throws an error that says what is wrong. */
async function check(
  subject: string,
  run: () => string | Promise<string>,
  optional = false,
): Promise<Finding> {
  try {
    return { subject, verdict: 'ok', detail: await run() };
  } catch (error) {
    return { subject, verdict: optional ? 'warn' : 'fail', detail: messageOf(error) };
  }
}

function checkNode(): string {
  const version = process.versions.node;
  if (!isAtLeast(version, OLDEST_NODE))
    throw new Error(`${version} is too old. Install ${OLDEST_NODE} or newer.`);
  return version;
}

function checkDashboard(): string {
  if (existsSync(join(packageRoot, 'dist/web/index.html'))) return 'built';
  throw new Error(`It is not built. Run \`npm run build\` in ${packageRoot}.`);
}

function checkData({ home }: Settings): string {
  checkHome(home);
  return home;
}

async function checkServer(server: Server, settings: Settings): Promise<string> {
  const givenUrl = settings.env[server.urlVariable];
  if (givenUrl) return `the server at ${server.urlVariable}`;

  const requirement = server.requirement(serverFolder(settings.home, server.name));
  const { binary, passedOver } = await findBinary(server, requirement, settings);
  if (binary) return `${binary.version} (${binary.path})`;
  try {
    const names = installersFor(server, requirement, settings).map(({ name }) => name);
    return [...passedOver, `\`agora up\` will install it, with ${names.join(' or else ')}`].join('\n');
  } catch (error) {
    throw new Error(explainMissing(server, requirement, [...passedOver, messageOf(error)]));
  }
}

async function checkStack({ home, host, port }: Settings): Promise<string> {
  const { url, processes, down, supervisor_pid } = readStatus(home);
  if (supervisor_pid === null) {
    if (processes.length > 0) throw new Error('A killed run left processes behind. Run `agora down`.');
    await checkPublicPort(host, port);
    return `not running, and port ${port} is free`;
  }
  try {
    if (down.length > 0) throw new Error(`Down: ${down.join(', ')}.`);
    if (url) await checkReady(url);
    return url ? `ready at ${url}` : 'running, without the gateway';
  } catch (error) {
    throw new Error(`${messageOf(error)}\nSee the logs in ${logsFolder(home)}.`);
  }
}

async function examineAgents({ env }: Settings): Promise<Finding[]> {
  // Imported on demand, so that `agora --help` does not load the runner.
  const { checkAgents } = await import('../../../services/agent-runner/admin.ts');
  const { problem, agents, roles } = await checkAgents(runnerEnv(env));
  if (problem !== null) return [{ subject: 'Agents', verdict: 'fail', detail: problem }];

  const playable = agents.filter((agent) => agent.problem === null).map(({ id }) => id);
  const hindered = agents.flatMap(({ id, problem }): Finding[] =>
    problem === null ? [] : [{ subject: `Agent ${id}`, verdict: 'warn', detail: problem }],
  );
  return [
    { subject: 'Agents', verdict: 'ok', detail: playable.join(', ') },
    ...hindered,
    ...findingsOfRoles(roles),
  ];
}

/** Groups the squad's roles that have the same model, or the same problem, into one finding. */
function findingsOfRoles(roles: readonly RoleOffer[]): Finding[] {
  const stateOf = ({ problem, model, hasPrice }: RoleOffer): string =>
    problem ?? `${model}${hasPrice ? '' : ', with no price'}`;
  return Object.entries(groupBy(roles, stateOf)).map(([state, alike]) => {
    const names = alike.length === roles.length ? 'every role' : alike.map(({ role }) => role).join(', ');
    const verdict = alike[0]?.problem === null ? 'ok' : 'warn';
    return { subject: 'Squads', verdict, detail: `For ${names}: ${state}` };
  });
}
