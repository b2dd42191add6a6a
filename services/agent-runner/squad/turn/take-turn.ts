import { END_TURN, refusalOfOffers, roleOf, type TurnEnd, type TurnGrant } from '#contracts';
import { messageOf } from '#kit';
import type { Runner } from '../../runner.ts';
import { HeldLease } from '../coordinator/lease.ts';
import { squadTools } from '../coordinator/squad-tools.ts';
import type { FilledRole } from '../roles/filled-role.ts';
import { CallPermits } from './call-permits.ts';
import { LeasedTurn, noteOf } from './leased-turn.ts';

const INTERRUPTED: TurnEnd = { kind: 'interrupted' };

/** Carries an agent through the turn that was granted, and gives its lease back whatever happens. */
export function takeTurn(runner: Runner, grant: TurnGrant): Promise<void> {
  const { tracer } = runner.bus;
  const options = { parent: grant.trace ?? null, attributes: { 'agora.role': roleOf(grant.agent) } };
  return tracer?.span('take turn', options, () => carryThrough(runner, grant)) ?? carryThrough(runner, grant);
}

async function carryThrough(runner: Runner, grant: TurnGrant): Promise<void> {
  const { agent, lease } = grant;
  const log = runner.log.child({ ...lease, agent: agent.name });
  const role = runner.catalog.readyRoles.find((ready) => ready.role === roleOf(agent));
  const held = new HeldLease(runner.bus, grant, runner.drained);
  log.info('Began a turn');
  try {
    const end = role && !runner.stopping.aborted ? await outcomeOf(runner, role, grant, held) : INTERRUPTED;
    await held.deliver(END_TURN, { end });
    log.info({ end }, 'Ended a turn');
  } finally {
    held.release();
  }
}

async function outcomeOf(
  runner: Runner,
  role: FilledRole,
  grant: TurnGrant,
  held: HeldLease,
): Promise<TurnEnd> {
  // The coordinator goes by what runners last announced. What counts is how this one fills the role now.
  const refusal = refusalOfOffers(grant.terms, [{ ...role.driver, role: role.role }]);
  if (refusal) return { kind: 'refused', reason: refusal.problem.detail };
  const end = await runDriver(runner, role, grant, held).catch(
    (error: unknown): TurnEnd => ({ kind: 'crashed', reason: messageOf(error) }),
  );
  // A host that shuts down signals every process at once. An agent whose driver dies of that has not crashed.
  if (end.kind === 'crashed' && (held.signal.aborted || runner.stopping.aborted)) return INTERRUPTED;
  return 'reason' in end ? { ...end, reason: noteOf(end.reason, role) } : end;
}

async function runDriver(
  runner: Runner,
  role: FilledRole,
  grant: TurnGrant,
  held: HeldLease,
): Promise<TurnEnd> {
  // Loaded late, since most runners never serve a squad.
  const { openLocalTools } = await import('../tools/index.ts');
  const { web, folder, hostEnv, redact } = role;
  const mcp = grant.terms.isOutside ? role.mcpForOutside : role.mcp;
  const shell = role.shell && !grant.terms.isOutside;
  const local = await openLocalTools({ shell, web, mcp, folder, hostEnv, redact }, held);
  const permits = new CallPermits(runner, role.limit, held.signal);
  try {
    const systemPrompt = [role.systemPrompt, ...local.instructions].join('\n\n');
    const turn = new LeasedTurn({ ...role, systemPrompt }, await role.contextLimit(), grant, held, permits, [
      ...squadTools(grant.agent, held),
      ...local.tools,
    ]);
    return turn.judge(await role.driver.run(turn));
  } finally {
    permits.close();
    await local.close();
  }
}
