/** Stores each agent's conversation with its model, as text whose format only the runner knows. */
import { APPEND_TRANSCRIPT, accept, READ_TRANSCRIPT, START_SESSION } from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { logActivity } from '../rules/squad.ts';
import { LEASE_ENDED } from '../rules/turns.ts';
import { saveProgress } from '../store/context.ts';
import { rollBackUnseenReads } from '../store/inbox.ts';
import { FETCH_BATCH, fillPage } from '../store/pages.ts';

export function serveTranscripts(serve: Serve, { db, missions }: Coordinator): void {
  serve(START_SESSION, ({ lease, sessionId, format, because }) =>
    missions.act(lease, [], async (tx, agent) => {
      if (agent.sessionId === sessionId) return accept(null);
      if (because !== null) {
        await saveProgress(tx, agent);
        await rollBackUnseenReads(tx, agent);
        const text = `Resuming from checkpoint, in a fresh conversation. ${because}`;
        logActivity(tx.squad, agent, 'fresh_context', text);
      }
      await db.transcripts.deleteMany({ agentId: agent.agentId }, { session: tx.session });
      agent.sessionId = sessionId;
      agent.sessionFormat = format;
      agent.transcriptPages = 0;
      agent.contextTokens = 0;
      return accept(null);
    }),
  );

  serve(APPEND_TRANSCRIPT, ({ lease, sessionId, page, text }) =>
    missions.act(lease, [], async ({ session }, agent) => {
      if (agent.sessionId !== sessionId || page < agent.transcriptPages) return accept(null);
      await db.transcripts.insertOne({ agentId: agent.agentId, sessionId, page, text }, { session });
      agent.transcriptPages = page + 1;
      return accept(null);
    }),
  );

  serve(READ_TRANSCRIPT, async ({ lease: { agentId, epoch }, sessionId, page }) => {
    const agent = await db.agents.findOne({ agentId, epoch, leaseUntil: { $ne: null } });
    if (!agent) return LEASE_ENDED;
    if (agent.sessionId !== sessionId) return accept(null);
    if (page >= agent.transcriptPages) return accept([]);
    const pages = db.transcripts.find(
      { agentId, sessionId, page: { $gte: page } },
      { sort: { page: 1 }, batchSize: FETCH_BATCH },
    );
    const { items, last } = await fillPage(pages, ({ text }) => text);
    return accept(last?.page === page + items.length - 1 ? items : null);
  });
}
