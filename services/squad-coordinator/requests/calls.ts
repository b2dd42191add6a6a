/** Every model call is allowed before it is made, and counted once after. So a limit is passed by one call an agent. */
import { accept, BEGIN_CALL, END_CALL } from '#contracts';
import type { Coordinator, Serve } from '../coordinator.ts';
import { charge } from '../rules/limits.ts';
import { agentById, narrate } from '../rules/squad.ts';
import { mayCallModel } from '../rules/turns.ts';

const MAX_REMEMBERED_WORDS_CHARS = 1000;

export function serveCalls(serve: Serve, { db, missions }: Coordinator): void {
  serve(BEGIN_CALL, ({ lease, callId }) =>
    missions.act(lease, [], async ({ squad, session }, agent) => {
      if (await db.calls.findOne({ agentId: lease.agentId, callId }, { session })) return accept(true);
      if (!agent.turn || !mayCallModel(squad, agent)) return accept(false);
      await db.calls.insertOne({ ...lease, callId, begunAt: squad.now }, { session });
      agent.turn.openCalls++;
      agent.turn.hasUnseenMail = false;
      return accept(true);
    }),
  );

  serve(END_CALL, ({ lease: { missionId, agentId, epoch }, callId, usage, said }) =>
    missions.change(missionId, [agentId], async ({ squad, session }) => {
      const open = { agentId, epoch, callId, usage: { $exists: false } };
      const { modifiedCount } = await db.calls.updateOne(open, { $set: { usage } }, { session });
      const agent = agentById(squad, agentId);
      if (modifiedCount === 0 || !agent) return accept(null);
      if (usage) charge(squad.mission, agent, usage);
      const turn = agent.epoch === epoch ? agent.turn : null;
      if (!turn) {
        squad.mission.lostCalls--;
        return accept(null);
      }
      turn.openCalls--;
      if (!usage) return accept(null);
      turn.paidCalls++;
      if (usage.isAside) return accept(null);
      agent.steps++;
      agent.model = usage.model;
      agent.contextTokens = usage.inputTokens + usage.outputTokens;
      turn.lastSaid = said.slice(0, MAX_REMEMBERED_WORDS_CHARS);
      if (said.trim()) narrate(squad, agent, 'said', said.trim());
      return accept(null);
    }),
  );
}
