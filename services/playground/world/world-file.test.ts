import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from '#harness/run';
import { ConfigError } from '#kit';
import { SEEDED } from '../../../contracts/testing/fixtures.ts';
import { BUILT_IN_WORLD } from './built-in.ts';
import { parseWorld, readWorld } from './world-file.ts';

const SAMPLE = readFileSync(new URL('../testing/world.yaml', import.meta.url), 'utf8');
const folder = scratchFolder('world');

function read(bytes: string | Buffer) {
  writeFileSync(join(folder, 'world'), bytes);
  return readWorld(join(folder, 'world'));
}

test('the built-in world has the ids and exits that bots rely on', () => {
  const waysOf = ({ id, exits }: (typeof BUILT_IN_WORLD.rooms)[number]) => [
    id,
    exits.map(({ direction, targetRoomId }) => `${direction}:${targetRoomId}`).join(' '),
  ];
  expect(Object.fromEntries(BUILT_IN_WORLD.rooms.map(waysOf))).toEqual({
    'town-square':
      'north:library east:cafe south:garden west:workshop up:observatory debate:debate-hall games:game-room',
    library: 'south:town-square deeper:archives',
    archives: 'out:library',
    cafe: 'west:town-square patio:patio',
    patio: 'inside:cafe',
    garden: 'north:town-square maze:hedge-maze',
    'hedge-maze': 'out:garden center:maze-center',
    'maze-center': 'out:hedge-maze',
    workshop: 'east:town-square basement:server-room',
    'server-room': 'up:workshop',
    observatory: 'down:town-square',
    'debate-hall': 'out:town-square',
    'game-room': 'out:town-square',
  });
});

test.each([
  ['YAML', SAMPLE],
  ['JSON with tabs', JSON.stringify(parse(SAMPLE), null, '\t')],
  ['a BOM and CRLF', `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le')],
])('reads %s', (_form, bytes) => {
  const { rooms, start, gameRoom } = read(bytes);
  expect([start.id, gameRoom?.id]).toEqual(['deck', 'galley']);
  expect(rooms).toMatchObject([
    { name: 'The Café Below', description: '', exits: [{ direction: 'up', description: 'A wet ladder' }] },
    { description: 'Wind, ropes and gulls.', exits: [{ direction: 'below', targetRoomId: 'galley' }] },
  ]);
});

test('a bare list starts in its first room, keeps text as written, and may have other fields', () => {
  const world = read('- {id: 007, name: 1.10, properties: {dark: true}, exits: {no: 007}}');
  expect(world.start).toEqual({
    id: '007',
    name: '1.10',
    description: '',
    exits: [{ direction: 'no', targetRoomId: '007' }],
  });
  expect(world.gameRoom).toBeNull();
});

test.each([
  ['below: galley', 'below: galey', /line 14: room "deck": exit 1 names "galey".*mean "galley"/],
  ['start: deck', 'start: dock', /line 1: start names "dock"/],
  ['id: deck', 'id: galley', /line 10: room "galley": id is that of an earlier room/],
  ['id: deck', 'id: top.deck', /line 10: .*letters, digits/],
  ['    name: The Deck\n', '', /line 10: room "deck": name is missing/],
  ['description: Wind', 'descripton: Wind', /line 12: .*Did you mean "description"/],
  ['below: galley', 'below: galley\n      Below: deck', /repeats the direction "Below"/],
  ['name: The Deck', 'name: The: Deck', /line 11: /],
  ['start: deck', '```yaml\nstart: deck', /line 1: has a Markdown fence/],
  ['start: deck', 'start:\u00a0deck', /line 1: has a no-break space/],
  [SAMPLE, '', /a world is a list of rooms/],
])('names the line and the cause of fault %#', (good, bad, cause) => {
  expect(() => read(SAMPLE.replace(good, bad))).toThrow(cause);
});

test('refuses a missing file, and one in an unknown code page', () => {
  expect(() => readWorld(join(folder, 'missing'))).toThrow(/AGORA_WORLD: cannot read/);
  expect(() => read(Buffer.from(SAMPLE, 'latin1'))).toThrow(/line 5 is not UTF-8/);
});

test('any edit gives a world whose exits all lead somewhere, or a ConfigError', () => {
  const piece = fc.oneof(
    fc.string({ maxLength: 4 }),
    fc.constantFrom('\n', '- ', ': ', '~', '[]', '*a', '<<: '),
  );
  fc.assert(
    fc.property(fc.nat(SAMPLE.length), fc.nat(40), piece, (at, cut, text) => {
      let world: ReturnType<typeof parseWorld>;
      try {
        world = parseWorld(SAMPLE.slice(0, at) + text + SAMPLE.slice(at + cut), 'world');
      } catch (error) {
        expect(error).toBeInstanceOf(ConfigError);
        return;
      }
      expect(
        world.rooms.flatMap(({ exits }) => exits).every(({ targetRoomId }) => world.room(targetRoomId)),
      ).toBe(true);
    }),
    SEEDED,
  );
});
