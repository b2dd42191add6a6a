import {
  accept,
  CLAIM_TURN,
  END_TURN,
  RENEW_LEASE,
  SAVE_PROGRESS,
  squadAgentSchema,
  type TurnGrant,
} from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { closeTurn, renewLease } from '../leases.ts';
import type { AgentRecord, MissionRecord } from '../rules/records.ts';
import { termsOf } from '../rules/roles.ts';
import { agentById, logActivity } from '../rules/squad.ts';
import { beginTurn, holderOf } from '../rules/turns.ts';
import { latestCheckpoint, saveProgress } from '../store/context.ts';
import { viewOf } from '../store/views.ts';

/** The most due agents that one claim tries. A try fails if another runner was first, or its mission is at a limit. */
const MAX_CANDIDATES = 16;

export function serveTurns(serve: Serve, coordinator: Coordinator): void {
  const { bus, config, db, missions } = coordinator;
  const leaseMs = config.AGORA_SQUAD_LEASE_MS;

  serve(CLAIM_TURN, async ({ claimId, runnerId, roles }) => {
    // The span is ended, and so exported, only if the claim finds a turn. Most claims find none.
    const span = bus.tracer?.start('grant turn', { parent: null, kind: 'server' });
    const candidates = await db.agents
      .find(
        { $or: [{ 'turn.claimId': claimId }, { dueAt: { $lte: new Date() }, role: { $in: roles } }] },
        { sort: { dueAt: 1 }, limit: MAX_CANDIDATES, projection: { missionId: 1, agentId: 1 } },
      )
      .toArray();
    for (const { missionId, agentId } of candidates) {
      const claimed = await missions.change(missionId, [], async (tx) => {
        const { squad } = tx;
        const agent = agentById(squad, agentId);
        const isOurs = agent?.turn?.claimId === claimId;
        if (!agent || !(isOurs || beginTurn(squad, agent, { claimId, runnerId, leaseMs })))
          return accept(null);
        if (!isOurs && agent.turn?.isResumed) {
          const { phase, nextAction } = (await latestCheckpoint(tx, agent))?.resumePointer ?? {};
          logActivity(squad, agent, 'resumed', `Resuming from checkpoint (${phase}). Next: ${nextAction}`);
        }
        return accept({ agent, mission: squad.mission });
      });
      if (!claimed.ok || !claimed.value) continue;
      span?.note({ 'agora.mission.id': missionId, 'agora.agent.id': agentId });
      span?.end();
      const { mission, agent } = claimed.value;
      return accept({ ...grantOf(mission, agent, leaseMs), trace: span?.context });
    }
    return accept(null);
  });

  serve(RENEW_LEASE, async ({ lease }) => {
    const renewed = await renewLease(coordinator, lease, leaseMs);
    return renewed.ok ? accept(null) : renewed;
  });

  serve(SAVE_PROGRESS, ({ lease }) =>
    missions.act(lease, [], async (tx, agent) => {
      await saveProgress(tx, agent);
      return accept(null);
    }),
  );

  serve(END_TURN, ({ lease, end }) =>
    missions.change(lease.missionId, [lease.agentId], async (tx) => {
      const holder = holderOf(tx.squad, lease);
      if (holder.ok) await closeTurn(tx, holder.value, end);
      return accept(null);
    }),
  );
}

function grantOf(mission: MissionRecord, agent: AgentRecord, leaseMs: number): TurnGrant {
  const { missionId, agentId, epoch, sessionId, sessionFormat: format, contextTokens } = agent;
  return {
    lease: { missionId, agentId, epoch },
    leaseMs,
    agent: viewOf(squadAgentSchema, agent),
    terms: termsOf(mission),
    session:
      sessionId && format !== null
        ? { sessionId, format, pages: agent.transcriptPages, contextTokens }
        : null,
  };
}
