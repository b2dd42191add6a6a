/**
 * Serves the requests around each model call of a squad agent. A call is allowed beforehand and charged afterwards, so
 * an agent overshoots a spending limit by at most one call.
 */
import { accept, BEGIN_STEP, END_CALL, promptTokensOf } from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { charge, countLost } from '../rules/limits.ts';
import { noticeLines } from '../rules/packet.ts';
import type { AgentRecord } from '../rules/records.ts';
import { agentById, logActivity } from '../rules/squad.ts';
import { mayCallModel } from '../rules/turns.ts';
import { openTurn } from '../store/context.ts';
import { announce } from '../store/inbox.ts';
import type { Transaction } from '../store/missions.ts';
import { recordedOutcome, recordOutcome } from '../tools/effects.ts';

const MAX_REMEMBERED_WORDS_CHARS = 1000;

export function serveCalls(serve: Serve, { db, missions }: Coordinator): void {
  serve(BEGIN_STEP, ({ lease, callId, news, isFresh = false, isRepeat }) =>
    missions.act(lease, [], async (tx, agent) => {
      const verdict = await allowCall(tx, agent, callId);
      if (verdict === 'refused') return accept(null);
      if (news === 'none') return accept('');
      const tell = async (): Promise<string> =>
        news === 'context'
          ? openTurn(tx, agent, isFresh)
          : noticeLines(tx.squad, await announce(tx, agent, callId, 'new'));
      if (verdict === 'new' && !isRepeat) return accept(await tell());
      // The original request may arrive after its retry, and would then announce newer mail in an answer that nobody
      // reads. So the answer to a retry is recorded, and every later copy of the request gets the same answer.
      const recorded = await recordedOutcome(tx, agent, callId);
      if (recorded) return accept(recorded.text);
      const text = await tell();
      if (isRepeat) await recordOutcome(tx, agent, callId, { text, isError: false, endsTurn: false });
      return accept(text);
    }),
  );

  serve(END_CALL, ({ lease: { missionId, agentId, epoch }, callId, usage, said }) =>
    missions.change(missionId, [agentId], async ({ squad, session }) => {
      const open = { agentId, epoch, callId, usage: { $exists: false } };
      const { modifiedCount } = await db.calls.updateOne(open, { $set: { usage } }, { session });
      const agent = agentById(squad, agentId);
      if (modifiedCount === 0 || !agent) return accept(null);
      const turn = agent.epoch === epoch ? agent.turn : null;
      if (!turn) countLost(squad.mission, agent, -1);
      if (usage) charge(squad.mission, agent, usage);
      if (!turn) return accept(null);
      turn.openCalls--;
      if (!usage) return accept(null);
      turn.paidCalls++;
      if (usage.isAside) return accept(null);
      agent.steps++;
      agent.model = usage.model;
      agent.contextTokens = promptTokensOf(usage) + usage.outputTokens;
      turn.lastSaid = said.slice(0, MAX_REMEMBERED_WORDS_CHARS);
      if (said.trim()) logActivity(squad, agent, 'said', said.trim());
      return accept(null);
    }),
  );
}

/** Allows and records a model call, or refuses it. A call id allowed before gives `again`, so retries are safe. */
async function allowCall(
  { db, session, squad }: Transaction,
  agent: AgentRecord,
  callId: string,
): Promise<'new' | 'again' | 'refused'> {
  const { missionId, agentId, epoch, turn } = agent;
  if (!turn || !mayCallModel(squad, agent))
    return (await db.calls.findOne({ agentId, callId }, { session })) ? 'again' : 'refused';
  const begun = { $setOnInsert: { missionId, epoch, begunAt: squad.now } };
  const { upsertedCount } = await db.calls.updateOne({ agentId, callId }, begun, { session, upsert: true });
  if (upsertedCount === 0) return 'again';
  turn.openCalls++;
  turn.hasUnseenMail = false;
  return 'new';
}
