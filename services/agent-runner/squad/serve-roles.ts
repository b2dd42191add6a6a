import { randomUUID } from 'node:crypto';
import { CLAIM_TURN, roleOf, TURN_DUE } from '#contracts';
import { ask, Channel, childController, messageOf, pause, TaskGroup } from '#kit';
import type { Runner } from '../runner.ts';
import { takeTurn } from './turn/take-turn.ts';

const CLAIM_EVERY_MS = 1000;
/** The request for a turn, with a short timeout: a dead coordinator never answers, and claims go one at a time. */
const CLAIM = { ...CLAIM_TURN, timeoutMs: 3000 };

/** Takes the turns of squad agents until the runner is told to stop, then waits for those under way. */
export async function serveRoles(host: Runner, runnerId: string): Promise<void> {
  const runner = { ...host, log: host.log.child({ runnerId }) };
  const { bus, log, catalog, slots, stopping } = runner;
  const tasks = new TaskGroup((error) => log.warn(`A turn was left to its lease: ${messageOf(error)}`));
  let turnCount = 0;
  let claimId = randomUUID();
  let wakeUp = childController(stopping);

  const claim = async (): Promise<void> => {
    if (catalog.readyRoles.length === 0 || turnCount >= slots.capacity) return;
    // Claim a turn only once a slot is free, so a busy runner leaves it to an idle one. Each call takes its own slot.
    if (!(await slots.take(stopping))) return;
    slots.release();
    const reply = await ask(bus, CLAIM, {
      claimId,
      runnerId,
      roles: catalog.readyRoles.map(({ role }) => role),
    });
    // A claim that failed or went unanswered may have been granted, so it is repeated under the same id.
    if (reply.ok || reply.problem.status < 500) claimId = randomUUID();
    if (!reply.ok && reply.problem.status === 503) return;
    if (!reply.ok) throw new Error(reply.problem.detail);
    const grant = reply.value;
    if (!grant) return;
    turnCount++;
    const done = runner.drain.awaits(`a turn of ${grant.agent.name}`);
    const options = { parent: grant.trace ?? null, attributes: { 'agora.role': roleOf(grant.agent) } };
    const take = (): Promise<void> => takeTurn(runner, grant);
    const turn = (bus.tracer?.span('take turn', options, take) ?? take()).finally(() => {
      done();
      turnCount--;
      wakeUp.abort();
    });
    tasks.add(turn);
    wakeUp.abort();
  };

  tasks.add(
    new Channel(bus, TURN_DUE).listen('*', stopping, (_, topic) => {
      if (catalog.readyRoles.some(({ role }) => role === topic)) wakeUp.abort();
    }),
  );
  while (!stopping.aborted) {
    // Renew the wake-up signal before the claim, so that a wake-up that arrives during the claim skips the next pause.
    wakeUp.abort();
    wakeUp = childController(stopping);
    await claim().catch((error: unknown) => log.warn(`Could not claim a turn: ${messageOf(error)}`));
    if (!wakeUp.signal.aborted) await pause(CLAIM_EVERY_MS, wakeUp.signal);
  }
  await tasks.settled();
}
