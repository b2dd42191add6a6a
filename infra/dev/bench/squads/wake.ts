import { MongoClient } from 'mongodb';
import { ApiClient, agentCreatedSchema, squadAgentSchema } from '#contracts';
import { agentRoute } from '../../../cli/api/missions.ts';
import { callTool } from '../../../cli/demo/scripted-model.ts';
import { quantile, rounded } from '../measure/figures.ts';
import { until } from '../measure/with-stack.ts';
import { type Harness, startMission } from './harness.ts';

const MISSIONS = 10;
/** How many times each Director is woken. Each wake lengthens the transcript that the next one has to load. */
const WAKES_PER_MISSION = 20;
const TARGET_MEDIAN_MS = 50;
const SEND_TIMEOUT_MS = 15_000;

/** Times how long mail takes to wake an agent: from the reply to `sendMessage` until the agent's model call arrives. */
export async function benchWake(harness: Harness): Promise<boolean> {
  const arrivals: number[] = [];
  harness.script = (view) => {
    // Ask the user first, since the coordinator nudges a squad in which everyone waits only for mail.
    if (!view.hasCalled('askUser')) return callTool('askUser', { question: 'Shall I go on?' });
    arrivals.push(performance.now());
    const reads = view.unreadMail.map(({ messageId }) => ({ name: 'readMessage', input: { messageId } }));
    return reads.length > 0 ? { calls: reads } : callTool('waitForMail');
  };
  await harness.startRunner();
  const client = await MongoClient.connect(harness.stack.status().mongodb_url ?? '');
  const baseline = client.db().collection('bench', { writeConcern: { w: 'majority', journal: true } });
  const wakes: number[] = [];
  const writes: number[] = [];
  try {
    for (let mission = 0; mission < MISSIONS; mission++) {
      const { missionId, directorId } = await startMission(harness);
      const send = await joinAsSender(harness, missionId);
      for (let wake = 0; wake < WAKES_PER_MISSION; wake++) {
        await untilWaiting(harness, directorId);
        const writtenFrom = performance.now();
        await baseline.insertOne({ mission, wake });
        writes.push(performance.now() - writtenFrom);
        arrivals.length = 0;
        await send();
        const sentAt = performance.now();
        wakes.push((await until('the model call', () => arrivals[0])) - sentAt);
      }
      await untilWaiting(harness, directorId);
    }
  } finally {
    await client.close();
  }
  const median = quantile(wakes, 0.5);
  console.table([
    {
      'wakes by mail': wakes.length,
      'median ms': rounded(median),
      'p99 ms': rounded(quantile(wakes, 0.99)),
      'one majority write, ms': rounded(quantile(writes, 0.5)),
      ratio: rounded(median / quantile(writes, 0.5)),
      'target ms': TARGET_MEDIAN_MS,
    },
  ]);
  return median < TARGET_MEDIAN_MS;
}

function untilWaiting({ api }: Harness, agentId: string): Promise<boolean> {
  return until(
    'the Director to wait',
    async () => (await api.get(agentRoute(agentId), squadAgentSchema)).status === 'waiting',
  );
}

async function joinAsSender({ api }: Harness, missionId: string): Promise<() => Promise<unknown>> {
  const worker = { type: 'specialist', missionId };
  const { agentToken } = await api.create('/api/squad/agents', worker, agentCreatedSchema);
  const sender = new ApiClient(api.url, agentToken);
  const params = { name: 'sendMessage', arguments: { to: 'director', content: 'Wake up.' } };
  return () =>
    sender.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }, AbortSignal.timeout(SEND_TIMEOUT_MS));
}
