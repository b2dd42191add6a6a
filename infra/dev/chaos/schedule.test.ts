import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { SERVICES } from '../../stack/services.ts';
import { chaosCommand } from './options.ts';
import { type Fault, flapsOf, LONG_MS, REPLICAS, SERVER_NAMES, scheduleOf } from './schedule.ts';

const SEEDED = { seed: 4, numRuns: 50 };
const seeds = fc.nat(1e9);
const PARTS = SERVICE_NAMES.length + SERVER_NAMES.length;

const targetOf = (fault: Fault) =>
  'part' in fault ? fault.part.replace(/-\d$/, '') : `wire to ${fault.server}`;
const cardsOf = (faults: Fault[]) => new Set(faults.map((fault) => `${fault.kind} ${targetOf(fault)}`));

test('a seed decides its faults, which come in order and name what exists', () => {
  fc.assert(
    fc.property(seeds, fc.integer({ min: 1, max: 60 }), (seed, count) => {
      const faults = scheduleOf(seed, count);
      expect(faults).toHaveLength(count);
      expect(scheduleOf(seed, count)).toEqual(faults);
      expect(scheduleOf(seed + 1, count)).not.toEqual(faults);
      expect(faults.toSorted((a, b) => a.atMs - b.atMs)).toEqual(faults);
      for (const fault of faults) {
        const possible =
          'part' in fault
            ? [...REPLICAS.map(({ label }) => label), ...SERVER_NAMES]
            : [
                null,
                ...REPLICAS.filter(({ name }) => SERVICES[name].needs.includes(fault.server)).map(
                  ({ label }) => label,
                ),
              ];
        expect(possible).toContain('part' in fault ? fault.part : fault.client);
      }
    }),
    SEEDED,
  );
});

test('six faults have every kind, twenty every target, and three seeds every kind on every target', () => {
  fc.assert(
    fc.property(seeds, (seed) => {
      expect(new Set(scheduleOf(seed, 6).map(({ kind }) => kind)).size).toBe(6);
      expect(new Set(scheduleOf(seed, 20).map(targetOf)).size).toBe(PARTS + SERVER_NAMES.length);
      const three = [seed, seed + 1, seed + 2].flatMap((each) => scheduleOf(each, 25));
      expect(cardsOf(three).size).toBe(3 * (PARTS + SERVER_NAMES.length));
    }),
    SEEDED,
  );
});

test('in each of the first twenty seeds faults overlap, and some outlast every lease', () => {
  for (let seed = 1; seed <= 20; seed++) {
    const faults = scheduleOf(seed, 25);
    expect(
      faults.some(({ atMs, forMs }, place) => atMs + forMs > (faults[place + 1]?.atMs ?? Number.NaN)),
    ).toBe(true);
    expect(faults.some(({ forMs }) => forMs >= LONG_MS[0])).toBe(true);
  }
});

test("flaps are brief, and hit everyone's wire to the one server", () => {
  fc.assert(
    fc.property(seeds, fc.integer({ min: 2, max: 60 }), (seed, count) => {
      const faults = flapsOf(seed, count, 'mongodb');
      expect(faults).toHaveLength(count);
      expect(flapsOf(seed, count, 'mongodb')).toEqual(faults);
      expect(faults.map(({ kind }) => kind)).toContain('cut');
      for (const fault of faults) {
        expect(fault).toMatchObject({ server: 'mongodb', client: null });
        expect(fault.forMs).toBeLessThan(1000);
      }
    }),
    SEEDED,
  );
});

const parse = (...args: string[]) =>
  chaosCommand()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .parse(args, { from: 'user' })
    .opts();

test('the command takes a range of seeds, and names what is wrong with a flag', () => {
  expect(parse('--seeds', '3-5')).toMatchObject({ seeds: [3, 4, 5], faults: 25, within: 60 });
  expect(() => parse('--seeds', '5-3')).toThrow('such as 1-20');
  expect(() => parse('--seed', '1.5')).toThrow('whole number');
  expect(() => parse('--faults', '0')).toThrow('from 1 to 500');
  expect(() => parse('--flap', 'redis')).toThrow('nats, postgres, mongodb');
  expect(() => parse('--sabotage', 'nothing')).toThrow('unfenced-lease');
});
