// Joins the default mission as a Specialist, and answers each task with the number of words in it.
// node mcp-worker.mjs [url], with AGORA_TOKEN set if the stack has one
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const url = process.argv[2] ?? 'http://127.0.0.1:8080';
const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});

/** Your own work goes here. While it holds a task, a worker must make some call every 5 minutes. */
function work({ description }) {
  return `${description.match(/\S+/g)?.length ?? 0} words`;
}

const registered = await fetch(new URL('/api/squad/agents', url), {
  method: 'POST',
  headers: { 'content-type': 'application/json', ...bearer(process.env.AGORA_TOKEN) },
  body: JSON.stringify({ type: 'specialist', specialization: 'analyst' }),
});
const { agentId, agentToken, detail } = await registered.json();
if (!registered.ok) throw new Error(detail);

const client = new Client({ name: 'word-counter', version: '1.0.0' });
const requestInit = { headers: bearer(agentToken) };
await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));

/** Null for a refusal, as when another worker was first to claim a task. */
async function call(name, input = {}) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) console.error(`${name}: ${content[0].text}`);
  return isError ? null : JSON.parse(content[0].text);
}

const me = (await call('listAgents')).agents.find((agent) => agent.agentId === agentId);
const isForMe = (task) =>
  task.status === 'pending' || (task.status === 'assigned' && task.assignedTo === me.name);
console.log(`Joined as ${me.name}, with the id ${agentId}`);

for (;;) {
  const listed = await call('listTasks');
  for (const { taskId } of listed?.tasks.filter(isForMe) ?? []) {
    const task = await call('claimTask', { taskId });
    if (task && (await call('completeTask', { taskId, result: work(task) })))
      console.log(`Done: ${task.title}`);
  }
  // A task that is assigned to nobody sends no mail, so look again soon.
  const inbox = await call('waitForMail', { timeoutSeconds: 2 });
  for (const { id } of inbox?.notifications ?? []) await call('readMessage', { messageId: id });
}
