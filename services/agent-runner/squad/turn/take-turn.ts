import { END_TURN, refusalOfOffers, roleOf, type TurnEnd, type TurnGrant } from '#contracts';
import { messageOf } from '#kit';
import type { Runner } from '../../runner.ts';
import { HeldLease } from '../coordinator/lease.ts';
import { squadTools } from '../coordinator/squad-tools.ts';
import type { FilledRole } from '../roles/filled-role.ts';
import { LeasedTurn, noteOf } from './leased-turn.ts';

/** Runs the turn that the coordinator granted, and gives the lease back whatever happens. */
export async function takeTurn(runner: Runner, grant: TurnGrant): Promise<void> {
  const { agent, lease } = grant;
  const log = runner.log.child({ ...lease, agent: agent.name });
  const role = runner.catalog.readyRoles.find((ready) => ready.role === roleOf(agent));
  const held = new HeldLease(runner.bus, grant, runner.drained);
  log.info('Began a turn');
  try {
    let end: TurnEnd = { kind: 'interrupted' };
    if (role && !runner.stopping.aborted) {
      end = await runAgent(runner, role, grant, held).catch(
        (error: unknown): TurnEnd => ({ kind: 'crashed', reason: messageOf(error) }),
      );
      if ('reason' in end) end = { ...end, reason: noteOf(end.reason, role) };
      // Do not count a crash if the lease has ended or the runner is stopping: a host's shutdown signals every process.
      if (end.kind === 'crashed' && (held.signal.aborted || runner.stopping.aborted))
        end = { kind: 'interrupted' };
    }
    await held.deliver(END_TURN, { end });
    log.info({ end }, 'Ended a turn');
  } finally {
    held.release();
  }
}

async function runAgent(
  runner: Runner,
  role: FilledRole,
  { agent, terms, session }: TurnGrant,
  held: HeldLease,
): Promise<TurnEnd> {
  // Check again that this role may serve the mission. It may have changed since the coordinator checked it.
  const refusal = refusalOfOffers(terms, [{ ...role.driver, role: role.role }]);
  if (refusal) return { kind: 'refused', reason: refusal.problem.detail };
  // Imported lazily, because most runners never serve a squad.
  const { openLocalTools } = await import('../tools/index.ts');
  const allowed = terms.isOutside ? { ...role, shell: false, mcp: role.mcpForOutside } : role;
  const local = await openLocalTools(allowed, held);
  try {
    const systemPrompt = [role.systemPrompt, ...local.instructions].join('\n\n');
    const tools = [...squadTools(agent, held), ...local.tools];
    const limit = await role.contextLimit();
    return await new LeasedTurn(runner, held, { ...role, systemPrompt }, limit, tools).run(session);
  } finally {
    await local.close();
  }
}
