import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../contracts/testing/fixtures.ts';
import { layOut } from './layout.ts';

function worldOf(rooms: Record<string, Record<string, string>>) {
  return {
    start: Object.keys(rooms)[0] ?? '',
    rooms: Object.entries(rooms).map(([id, exits]) => ({
      id,
      exits: Object.entries(exits).map(([direction, targetRoomId]) => ({ direction, targetRoomId })),
    })),
  };
}

test('compass exits decide, in any spelling and from either end, before other rooms take their cells', () => {
  const { spots, passages } = layOut(
    worldOf({
      hall: { ladder: 'attic', North: 'study', e: 'kitchen', 'south-west': 'shed' },
      attic: {},
      study: { east: 'tower' },
      kitchen: {},
      tower: {},
      shed: {},
      porch: { north: 'hall' },
    }),
  );
  expect(Object.fromEntries([...spots].map(([id, { x, y }]) => [id, [x, y]]))).toEqual({
    study: [1, 0],
    tower: [2, 0],
    attic: [0, 1],
    hall: [1, 1],
    kitchen: [2, 1],
    shed: [0, 2],
    porch: [1, 2],
  });
  expect(passages.filter(({ matchesCompass }) => !matchesCompass)).toEqual([
    { from: 'attic', to: 'hall', matchesCompass: false },
  ]);
});

test('every room of any world has a cell of its own on the map', () => {
  const id = fc.nat(30).map(String);
  const direction = fc.constantFrom('north', 'south', 'east', 'west', 'ne', 'up', 'out', '');
  fc.assert(
    fc.property(fc.dictionary(id, fc.dictionary(direction, id), { size: 'medium' }), (rooms) => {
      const { spots, columns, rows } = layOut(worldOf(rooms));
      const inside = [...spots.values()].filter(({ x, y }) => x >= 0 && x < columns && y >= 0 && y < rows);
      expect(new Set(inside.map(({ x, y }) => `${x},${y}`)).size).toBe(Object.keys(rooms).length);
    }),
    SEEDED,
  );
});
