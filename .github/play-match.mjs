// Waits for a stack, has minimax play the agent named, and fails unless the match is played out and graded.
// node .github/play-match.mjs <url> <agent>
import { setTimeout as sleep } from 'node:timers/promises';

const [url, opponent] = process.argv.slice(2);
const PATIENCE_MS = 120_000;

async function request(path, body) {
  const posting = { method: 'POST', headers: { 'content-type': 'application/json' } };
  const options = body && { ...posting, body: JSON.stringify(body) };
  const response = await fetch(url + path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

async function waitFor(path, isAsWanted) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const answer = await request(path).catch((error) => error);
    if (!(answer instanceof Error) && isAsWanted(answer)) return answer;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${path}.`, { cause: answer });
    await sleep(500);
  }
}

await waitFor('/readyz', ({ ready }) => ready);
await waitFor('/api/agents', (ids) => ids.includes(opponent));
const { game_id } = await request('/api/game/start', { agent_a: 'minimax', agent_b: opponent });
const { reason, detail, moves } = await waitFor(`/api/history/${game_id}`, ({ values }) => values);
if (!['connect_four', 'draw'].includes(reason)) throw new Error(`The match ended by ${reason}: ${detail}`);
console.log(`minimax played ${opponent}: ${moves.length} moves, ${reason}, graded.`);
