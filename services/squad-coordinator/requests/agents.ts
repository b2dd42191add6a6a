import {
  AGENT_TOKEN_PREFIX,
  accept,
  CREATE_SQUAD_AGENT,
  DEFAULT_MISSION_ID,
  IDENTIFY_WORKER,
  PARK_AGENT,
  READ_SQUAD_AGENT,
  type Refusal,
  refuse,
  roleOf,
  squadAgentSchema,
} from '#contracts';
import { hashOf, isTokenFor, type Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { renewLease } from '../leases.ts';
import { announcedOffers } from '../offers.ts';
import { addAgent, setParked } from '../rules/agents.ts';
import { refusalOfRoles } from '../rules/roles.ts';
import { agentById, findAgent } from '../rules/squad.ts';
import { saveProgress } from '../store/context.ts';
import { viewOf } from '../store/views.ts';

const REGISTER = 'POST /api/squad/agents registers a worker, and gives its token.';

export function serveAgents(serve: Serve, coordinator: Coordinator): void {
  const { bus, config, db, missions } = coordinator;

  serve(CREATE_SQUAD_AGENT, async ({ agentId, missionId = DEFAULT_MISSION_ID, hosted = false, ...kind }) => {
    if (kind.type === 'director' && hosted) {
      return refuse(400, 'Agora runs a Director only for a goal. POST /api/missions starts one.');
    }
    // A worker's token is derived from its id, so only a hash is stored and a retry gets the same token.
    const secret = bus.link.secretFor(purposeOf(agentId));
    const agentToken = hosted ? undefined : `${AGENT_TOKEN_PREFIX}${agentId}_${secret}`;
    const created = accept({ agentId, missionId, agentToken });
    const offers = hosted ? await announcedOffers(bus) : [];
    return missions.change(missionId, [agentId], ({ squad }) => {
      if (agentById(squad, agentId)) return created;
      const refusal = refusalOfRoles(squad.mission, [roleOf(kind)], offers);
      if (refusal) return refusal;

      const leaseMs = hosted ? undefined : config.AGORA_WORKER_LEASE_MS;
      const added = addAgent(squad, { agentId, role: roleOf(kind), parentId: null, leaseMs });
      if (!added.ok) return added;
      if (!hosted) added.value.tokenHash = hashOf(secret);
      return created;
    });
  });

  serve(READ_SQUAD_AGENT, async ({ agentId }) => {
    const agent = await db.agents.findOne({ agentId });
    return agent ? accept(viewOf(squadAgentSchema, agent)) : unknownAgent(agentId);
  });

  serve(PARK_AGENT, async ({ agentId, parked }) => {
    const known = await db.agents.findOne({ agentId });
    if (!known) return unknownAgent(agentId);
    const changed = await missions.change(known.missionId, [agentId], async (tx) => {
      const agent = findAgent(tx.squad, agentId);
      if (!agent.ok) return agent;
      const done = setParked(tx.squad, agent.value, parked);
      // Save a parked agent's checkpoint now only if it is not in a turn. Otherwise the end of the turn saves it.
      if (done.ok && agent.value.parked && !agent.value.turn) await saveProgress(tx, agent.value);
      return done.ok ? agent : done;
    });
    return changed.ok ? accept(viewOf(squadAgentSchema, changed.value)) : changed;
  });

  serve(IDENTIFY_WORKER, async ({ token }) => {
    const [agentId = '', ...secret] = token.slice(AGENT_TOKEN_PREFIX.length).split('_');
    const worker = await db.agents.findOne({ agentId, outside: true }, { projection: { tokenHash: 1 } });
    if (!worker || !isTokenFor(bus, purposeOf(agentId), secret.join('_'), worker.tokenHash)) {
      return refuse(401, `That is no worker's token. ${REGISTER}`);
    }
    const renewed = await renewLease(coordinator, { agentId, epoch: 0 }, config.AGORA_WORKER_LEASE_MS);
    if (!renewed.ok) {
      return refuse(
        409,
        `This worker was silent for too long: its lease has ended, and its tasks are free. ${REGISTER}`,
      );
    }
    const { missionId, epoch } = renewed.value;
    return accept({ lease: { missionId, agentId, epoch }, agent: viewOf(squadAgentSchema, renewed.value) });
  });
}

function purposeOf(agentId: string): string {
  return `worker.${agentId}`;
}

function unknownAgent(agentId: string): Refusal {
  return refuse(404, `There is no agent ${agentId}. GET /api/missions/:id lists a mission's agents.`);
}
