/** What the subcommands of `agora mission` do. */

import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  DEFAULT_MISSION_ID,
  missionDeletedSchema,
  missionFileSchema,
  missionPath,
  missionSummarySchema,
  type Query,
  roleOfferSchema,
  squadAgentSchema,
  squadEventSchema,
} from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { agentRoute, missionRoute, readMission } from '../api/missions.ts';
import { EXIT_INTERRUPTED } from '../failure.ts';
import { tableText } from '../terminal/table.ts';
import { inert } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';
import { checkedText, giveTask } from './agents.ts';
import { confirm, print, type SquadContext } from './context.ts';
import { missionsText, missionText, statusText } from './mission-text.ts';
import { catchInterrupts } from './parking.ts';
import { statusReportOf, statusReportText } from './status-report.ts';
import { watch } from './watch.ts';

const listedFileSchema = missionFileSchema.omit({ chunks: true });
const RECENT_EVENTS = '30';
const FILES_PER_PAGE = '500';

export async function list(context: SquadContext, query: Query): Promise<void> {
  const { items, nextCursor } = await context.api.page('/api/missions', query, missionSummarySchema);
  const text = items.length > 0 ? missionsText(items) : 'No missions yet. `agora director` starts one.';
  print(context, items, text);
  if (nextCursor) console.error(`There are more: add --cursor ${inert(nextCursor)}`);
}

export async function show(context: SquadContext, id: string): Promise<void> {
  const view = await readMission(context.api, id);
  print(context, view, missionText(view, context.hints));
}

export async function status(context: SquadContext, id: string): Promise<void> {
  const { api, hints } = context;
  const [view, roles, activity] = await Promise.all([
    readMission(api, id),
    api.get('/api/squad/roles', roleOfferSchema.array()),
    api.page(
      `${missionRoute(id)}/activity`,
      { limit: RECENT_EVENTS },
      squadEventSchema.nullable().catch(null),
    ),
  ]);
  const events = activity.items.filter((event) => event !== null);
  const report = statusReportOf(view, roles, events, hints);
  print(context, report, statusReportText(report, view, Date.now()));
}

export async function follow(context: SquadContext, id: string, options: { new?: true }): Promise<void> {
  const view = await readMission(context.api, id);
  const { missionId } = view;
  const { first } = catchInterrupts();
  await watch(context, { missionId, from: options.new ? view : undefined }, first);
  if (!first.aborted) return;
  console.error(`\nThe mission goes on. To pause it: ${context.hints.mission('pause', missionId)}`);
  process.exitCode = EXIT_INTERRUPTED;
}

export async function steer(
  context: SquadContext,
  id: string,
  action: 'amend' | 'answer' | 'pause' | 'resume' | 'cancel',
  body: object = {},
): Promise<void> {
  const mission = await context.api.create(`${missionRoute(id)}/${action}`, body, missionSummarySchema);
  const lines = [statusText(mission)];
  if (action === 'amend') lines.unshift(`The goal is amended, to version ${mission.goalVersion}.`);
  if (action === 'answer') lines.unshift('The answer is sent.');
  if (mission.pause) lines.push(`To go on: ${context.hints.resumeMission(mission)}`);
  print(context, mission, lines.join('\n'));
}

export async function remove(context: SquadContext, id: string, { yes }: { yes?: true }): Promise<void> {
  const { api } = context;
  if (!yes && process.stdin.isTTY) {
    const { title, status } = await readMission(api, id);
    const question = `Delete the ${status} mission "${inert(title)}" and its files for good?`;
    if (!(await confirm(question))) throw new UsageError('Nothing was deleted.');
  }
  const deleted = await api.delete(missionRoute(id), missionDeletedSchema);
  const rest = deleted.isComplete ? '' : ' The a2a-gateway is away, and deletes its copy once it is back.';
  const outcome = deleted.missionId === DEFAULT_MISSION_ID ? 'emptied' : 'deleted';
  print(context, deleted, `The mission ${deleted.missionId} is ${outcome}.${rest}`);
}

export async function task(
  context: SquadContext,
  id: string,
  text: string,
  options: { agent?: string },
): Promise<void> {
  const { api } = context;
  const agentId = options.agent;
  const { missionId } = await readMission(api, id);
  // Look up the agent before creating the task, so that a wrong agent id creates nothing.
  const agent = agentId === undefined ? null : await api.get(agentRoute(agentId), squadAgentSchema);
  if (agent && agent.missionId !== missionId) {
    throw new UsageError(`${inert(agent.name)} belongs to another mission, ${agent.missionId}.`);
  }
  const taskId = await giveTask(api, missionId, checkedText('task', text), agentId);
  const state = agent ? `assigned to ${inert(agent.name)}` : 'pending';
  print(context, { taskId }, `The task ${taskId} is ${state}.`);
}

export async function files(context: SquadContext, id: string, { out }: { out?: string }): Promise<void> {
  const route = `${missionRoute(id)}/files`;
  const listed = [];
  let cursor: string | undefined;
  do {
    const page = await context.api.page(route, { limit: FILES_PER_PAGE, cursor }, listedFileSchema);
    listed.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  listed.sort((a, b) => a.path.localeCompare(b.path));
  if (out !== undefined) await download(context, route, listed, typedPath(out));
  const table = tableText(listed, {
    Path: ({ path }) => path,
    Bytes: ({ size }) => size,
    Changed: ({ updatedAt }) => updatedAt,
  });
  print(context, listed, listed.length > 0 ? table : 'The mission has no files.');
}

async function download(
  { api }: SquadContext,
  route: string,
  listed: { path: string }[],
  folder: string,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  // Agents chose the paths. An empty folder ensures that no path overwrites a file or follows a symlink.
  if ((await readdir(folder)).length > 0)
    throw new UsageError(`--out: ${folder} is not empty. Name a new folder.`);
  for (const file of listed) {
    const path = missionPath(file.path);
    if (!path.ok) throw new UsageError(inert(path.problem.detail));
    const bytes = await api.download(`${route}/${path.value.split('/').map(encodeURIComponent).join('/')}`);
    const target = join(folder, path.value);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes, { flag: 'wx' });
  }
  console.error(`Saved in ${folder}.`);
}
