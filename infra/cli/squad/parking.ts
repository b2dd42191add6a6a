import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasMissionEnded, type MissionView, type SquadAgent, squadAgentSchema } from '#contracts';
import { messageOf } from '../../stack/errors.ts';
import { agentRoute, readMission } from '../api/missions.ts';
import { EXIT_INTERRUPTED } from '../failure.ts';
import { hurryRequest } from '../terminal/stop-request.ts';
import { inert } from '../terminal/text.ts';
import type { SquadContext } from './context.ts';
import type { Hints } from './hints.ts';
import { type Watched, watch } from './watch.ts';

const POLL_MS = 200;

export interface Interrupts {
  first: AbortSignal;
  second: AbortSignal;
}

/**
 * Returns signals for the first and second Ctrl+C. The second also exits the process. Call this before starting an
 * agent, so that an early Ctrl+C cannot exit and leave the agent running unnoticed.
 */
export function catchInterrupts(): Interrupts {
  const first = new AbortController();
  process.on('SIGINT', () => first.abort());
  const second = hurryRequest();
  // Exit in a microtask, so that abort listeners added later can print their messages first.
  second.addEventListener('abort', () => queueMicrotask(() => process.exit(EXIT_INTERRUPTED)));
  return { first: first.signal, second };
}

/** Narrates an agent's work to its end. Ctrl+C parks the agent: it stops at a checkpoint, and can be resumed. */
export async function followAgent(
  context: SquadContext,
  agent: Pick<SquadAgent, 'agentId' | 'type'>,
  watched: Watched,
  { first, second }: Interrupts,
): Promise<void> {
  const leaving = new AbortController();
  const watching = watch(context, watched, leaving.signal).then(() => 'ended');
  if ((await Promise.race([watching, first.aborted || once(first, 'abort')])) === 'ended') return;

  const resume = `To go on: ${context.hints.resumeAgent(agent)}`;
  let fate = 'Agora has not answered, so the agent may still be running.';
  second.addEventListener('abort', () => console.error(`${fate}\n${resume}`));
  console.error('\nParking the agent at a checkpoint. Press Ctrl+C again to leave at once.');
  try {
    const route = agentRoute(agent.agentId);
    let now = await context.api.post(`${route}/park`, {}, squadAgentSchema);
    fate = `${inert(now.name)} will be parked once its model call ends.`;
    for (; now.status === 'working'; now = await context.api.get(route, squadAgentSchema)) {
      await sleep(POLL_MS);
    }
    const view = await readMission(context.api, now.missionId);
    if (hasMissionEnded(view.status)) return void (await watching);
    leaving.abort();
    console.error([...parkedLines(now, view, context.hints), resume].join('\n'));
  } catch (error) {
    const pause = context.hints.mission('pause', watched.missionId);
    console.error(`${inert(messageOf(error))}\n${fate} To stop its mission: ${pause}\n${resume}`);
  } finally {
    leaving.abort();
  }
  await watching.catch(() => {});
  process.exitCode = EXIT_INTERRUPTED;
}

function parkedLines(parked: SquadAgent, view: MissionView, hints: Hints): string[] {
  const lines = [`${inert(parked.name)} is parked, and spends nothing.`];
  if (view.pause) return [...lines, `Its mission is paused too. To lift that: ${hints.resumeMission(view)}`];
  const others = view.agents.filter(
    (agent) => !agent.parked && !['completed', 'error'].includes(agent.status),
  );
  if (others.length === 0) return lines;
  const names = inert(others.map(({ name }) => name).join(', '));
  const pause = hints.mission('pause', view.missionId);
  return [...lines, `Other agents of the mission go on, and may spend: ${names}.`, `To pause them: ${pause}`];
}
