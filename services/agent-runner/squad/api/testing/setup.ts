import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { KEY } from '../../../testing/agents.ts';
import type { DriverSetup } from '../../testing/index.ts';

/** When a script uses this as a tool's input, the runner receives truncated JSON. */
export const BROKEN_JSON = 'broken-json';

/** Puts the scripted model behind a server that gives every tool call the id `call_0`, as some local servers do. */
export async function startApiSetup(): Promise<DriverSetup> {
  let upstream = '';
  const localServer = createServer(async (request, response) => {
    const answer = await fetch(upstream + request.url, { method: 'POST', body: await text(request) });
    const body = (await answer.text())
      .replace(/toolu_\w+/g, 'call_0')
      .replace(`\\"${BROKEN_JSON}\\"`, '{\\"ti');
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(body);
  });
  await once(localServer.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void localServer.close());

  return {
    env: { SESAME: KEY },
    configure(modelUrl) {
      upstream = modelUrl;
      const base_url = `http://127.0.0.1:${(localServer.address() as AddressInfo).port}/v1`;
      const local = {
        kind: 'api',
        provider: 'openai-compatible',
        base_url,
        model: 'scripted',
        api_key_env: 'SESAME',
      };
      return {
        agents: { wide: { ...local, concurrency: 8 }, narrow: local },
        role: { agent: 'wide' },
        squad: { researcher: { agent: 'narrow', price: { call: 0 } } },
      };
    },
  };
}
