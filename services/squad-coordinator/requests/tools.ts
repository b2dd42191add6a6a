import { accept, CALL_TOOL, READ_EFFECT, RECORD_EFFECT, RECORD_INTENT } from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { forgetIntent, noteEffect, noteIntent } from '../rules/checkpoints.ts';
import { logActivity } from '../rules/squad.ts';
import { saveChanges } from '../store/save-changes.ts';
import { callTool } from '../tools/call.ts';
import { dropIntent, recordedOutcome, recordIntent, recordOutcome } from '../tools/effects.ts';

export function serveTools(serve: Serve, coordinator: Coordinator): void {
  const { missions } = coordinator;

  serve(CALL_TOOL, (call, abandoned) => callTool(coordinator, call, abandoned));

  serve(READ_EFFECT, ({ lease, callId }) =>
    missions.act(lease, [], async (tx, agent) => accept(await recordedOutcome(tx, agent, callId))),
  );

  serve(RECORD_INTENT, ({ lease, callId, summary, outcome }) =>
    missions.act(lease, [], async (tx, agent) => {
      if (await recordIntent(tx, agent, callId, outcome)) noteIntent(agent, summary);
      return accept(null);
    }),
  );

  serve(RECORD_EFFECT, ({ lease, callId, summary, mayHaveRun, outcome: given, written, deleted }) =>
    missions.act(lease, [], async (tx, agent) => {
      if ((await dropIntent(tx, agent, callId)) && !mayHaveRun) forgetIntent(agent, summary);
      const recorded = await recordedOutcome(tx, agent, callId);
      if (recorded) return accept(recorded);
      const deletions = deleted.map(({ path, chunks }) => ({ path, base: chunks, chunks: null }));
      const saved = await saveChanges(tx, agent, [...written, ...deletions]);
      const note = saved.ok ? saved.value : `No change to any file was saved: ${saved.problem.detail}`;
      const text = note ? `${given.text}\n${note}` : given.text;
      const outcome = { ...given, text, isError: given.isError || !saved.ok };
      await recordOutcome(tx, agent, callId, outcome);
      if (!outcome.isError) noteEffect(agent, summary);
      logActivity(tx.squad, agent, outcome.isError ? 'tool_failed' : 'tool', summary);
      return accept(outcome);
    }),
  );
}
