import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { BAD_REDIRECT, NOT_PUBLIC, TOKEN_WITHHELD } from './fault.ts';
import { a2aPlayer } from './index.ts';
import { CARD_PATH, cardFor, said, startScriptedAgent } from './testing/scripted-agent.ts';
import { type Answer, type Site, startSite } from './testing/site.ts';

const PUBLIC = '93.184.216.34';
const NAMES: Record<string, string[]> = {
  'public.example': [PUBLIC],
  'inner.example': ['10.0.0.7'],
  'mixed.example': [PUBLIC, '127.0.0.1'],
};

const redirect = (status: number, location: string): Answer => ({ status, headers: { location } });
const tokensAt = ({ visits }: Site) => visits.map(({ headers }) => headers.authorization);

/** The configured site, and another that stands for every other host: nothing else is ever dialled. */
async function setUp() {
  const [home, abroad] = await Promise.all([startSite(), startScriptedAgent(() => said({ text: '3' }))]);
  const dialled: string[] = [];
  const player = a2aPlayer({
    url: `${home.url}/`,
    key: { variable: 'RIVAL_TOKEN', value: 'sesame' },
    hostEnv: {},
    network: {
      resolve: async (name) => NAMES[name] ?? [],
      async connect(addresses) {
        dialled.push(...addresses);
        const socket = connect(abroad.port, '127.0.0.1');
        await once(socket, 'connect');
        return socket;
      },
    },
  });
  const ask = () => player.ask({ prompt: 'Your move.', moves: [], signal: new AbortController().signal });
  return { home, abroad, dialled, ask };
}

test.each([
  'http://inner.example/rpc',
  'http://mixed.example/rpc',
  'http://192.168.7.7/rpc',
  'http://[fd00::7]/rpc',
  'ftp://public.example/rpc',
])('%s is refused, in a card and in a redirect', async (address) => {
  const { home, dialled, ask } = await setUp();
  home.routes['/rpc'] = () => redirect(307, address);
  for (const card of [cardFor(address), redirect(302, address), cardFor(`${home.url}/rpc`)]) {
    home.routes[CARD_PATH] = () => card;
    expect(await ask()).toMatchObject({ fault: NOT_PUBLIC, isUnbilled: true });
  }
  expect(dialled).toEqual([]);
});

test('a public endpoint is called, without the token', async () => {
  const { home, abroad, dialled, ask } = await setUp();
  home.routes[CARD_PATH] = () => cardFor('http://public.example/rpc');
  expect(await ask()).toEqual({ reply: '3', reasoning: '', model: 'Rival' });
  expect([dialled, tokensAt(home), tokensAt(abroad)]).toEqual([[PUBLIC], ['Bearer sesame'], [undefined]]);

  abroad.routes['/rpc'] = () => redirect(307, 'http://inner.example/rpc');
  expect((await ask()).fault).toEqual(NOT_PUBLIC);
  abroad.routes['/rpc'] = () => ({ status: 401 });
  expect((await ask()).fault).toEqual(TOKEN_WITHHELD);
});

test('the configured host may be private on any port, but the token stays at its origin', async () => {
  const { home, abroad, dialled, ask } = await setUp();
  home.routes[CARD_PATH] = () => cardFor(`${home.url}/rpc`);
  home.routes['/rpc'] = () => redirect(308, `${abroad.url}/rpc`);
  expect(await ask()).toEqual({ reply: '3', reasoning: '', model: 'Rival' });
  expect([dialled, tokensAt(home), tokensAt(abroad)]).toEqual([
    [],
    ['Bearer sesame', 'Bearer sesame'],
    [undefined],
  ]);
});

test.each([302, 307])('a call that is redirected to itself with %i ends', async (status) => {
  const { home, ask } = await setUp();
  home.routes[CARD_PATH] = () => cardFor(`${home.url}/rpc`);
  home.routes['/rpc'] = () => redirect(status, '/rpc');
  expect((await ask()).fault).toEqual(BAD_REDIRECT);
});
