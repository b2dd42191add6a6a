/** Reads an operator's own rooms from a YAML or JSON file. */
import { readFileSync, statSync } from 'node:fs';
import { closest, distance } from 'fastest-levenshtein';
import { isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { START_ROOM } from '#contracts';
import { ConfigError, decodeText, messageOf } from '#kit';
import { GAME_ROOM } from './built-in.ts';
import { plain, type Room, World } from './world.ts';

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_ROOMS = 500;
const MAX_FAULTS_SHOWN = 20;
const ID_RULE = 'must be 1 to 64 letters, digits, - or _, because it ends a NATS subject';
const SHAPE_RULE = 'a world is a list of rooms, or has one under "rooms"';

type Path = readonly PropertyKey[];
interface Fault {
  path: Path;
  message: string;
}

const text = z.string('must be text').trim();
const needed = z.string('is missing, or is not text').trim().min(1, 'is empty');

/** An object schema that allows unknown fields, as Playground files have some, but refuses likely typos of known ones. */
function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  rule: string,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  return z.preprocess(
    (given, context) => {
      if (typeof given !== 'object' || given === null) return given;
      for (const key of Object.keys(given).filter((each) => !known.includes(each))) {
        const meant = closest(key, known);
        if (distance(plain(key), plain(meant)) > 2 || meant in given) continue;
        context.addIssue({
          code: 'custom',
          path: [key],
          message: `is not a field. Did you mean "${meant}"?`,
        });
      }
      return given;
    },
    z.object(shape, rule),
  );
}

const exitSchema = fields(
  { direction: needed, targetRoomId: needed, description: text.optional() },
  'must have a direction and a targetRoomId',
);

/** Turns exits written as a map, such as `north: library`, into a list of exits with no descriptions. */
function listExits(exits: unknown): unknown {
  if (!exits) return [];
  if (typeof exits !== 'object' || Array.isArray(exits)) return exits;
  return Object.entries(exits).map(([direction, targetRoomId]) => ({ direction, targetRoomId }));
}

const roomSchema = fields(
  {
    id: needed.regex(/^[\w-]{0,64}$/, ID_RULE),
    name: needed,
    description: text.default(''),
    exits: z
      .preprocess(listExits, z.array(exitSchema, 'must be a list, or pairs such as "north: library"'))
      .default([]),
  },
  'must have an id and a name',
);

const worldSchema = fields(
  {
    start: needed.optional(),
    game_room: needed.optional(),
    rooms: z
      .array(roomSchema, SHAPE_RULE)
      .min(1, 'needs a room')
      .max(MAX_ROOMS, `may hold ${MAX_ROOMS} at most`),
  },
  SHAPE_RULE,
);
type WorldFile = z.infer<typeof worldSchema>;

export function readWorld(file: string): World {
  let source: string;
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error(`it is over ${MAX_FILE_BYTES} bytes`);
    source = decodeText(readFileSync(file));
    const garbled = source.split('\n').findIndex((line) => line.includes('\ufffd'));
    if (garbled >= 0) throw new Error(`line ${garbled + 1} is not UTF-8. Save the file as UTF-8`);
  } catch (error) {
    throw new ConfigError(`AGORA_WORLD: cannot read ${file}: ${messageOf(error)}`);
  }
  return parseWorld(source, file);
}

export function parseWorld(source: string, file: string): World {
  const lineCounter = new LineCounter();
  // The failsafe schema reads every value as text, so a room 007 or an exit "no" stays as it was written.
  const options = {
    lineCounter,
    schema: 'failsafe',
    customTags: ['null' as const],
    merge: true,
    prettyErrors: false,
  };
  const yaml = source.replace(/\r\n?/g, '\n');
  const document = parseDocument(yaml, options);
  const at = (offset: number): string => `${file}, line ${lineCounter.linePos(offset).line}`;
  const [broken] = document.errors;
  if (broken) {
    const line = yaml.split('\n')[lineCounter.linePos(broken.pos[0]).line - 1] ?? '';
    throw new ConfigError(`AGORA_WORLD: ${at(broken.pos[0])}: ${pasteErrorIn(line) ?? broken.message}`);
  }

  let data: unknown;
  try {
    data = document.toJS({ reviver: (_key, value) => value ?? undefined });
  } catch (error) {
    throw new ConfigError(`AGORA_WORLD: ${file}: ${messageOf(error)}`);
  }
  const given = Array.isArray(data) ? { rooms: data } : data;
  const parsed = worldSchema.safeParse(given);
  const faults: Fault[] = parsed.success ? faultsOf(parsed.data) : parsed.error.issues;
  if (parsed.success && faults.length === 0) return worldOf(parsed.data);

  const offsetOf = (path: Path): number => {
    const node = path.length > 0 ? document.getIn(path, true) : document.contents;
    if (isNode(node) && node.range) return node.range[0];
    return path.length > 0 ? offsetOf(path.slice(0, -1)) : 0;
  };
  const lines = faults.slice(0, MAX_FAULTS_SHOWN).map(({ path, message }) => {
    const place = at(offsetOf(Array.isArray(data) ? path.slice(1) : path));
    return `AGORA_WORLD: ${place}: ${[subjectOf(given, path), message].filter(Boolean).join(' ')}`;
  });
  throw new ConfigError(lines.join('\n'));
}

/** Names common copy-and-paste mistakes, which the YAML parser's own message would not explain. */
function pasteErrorIn(line: string): string | null {
  if (line.trimStart().startsWith('```')) return 'has a Markdown fence. Remove it';
  return /(^ *|[:-])\u00a0/.test(line) ? 'has a no-break space. Type a plain one' : null;
}

function worldOf({ rooms, start, game_room }: WorldFile): World {
  const usual = rooms.find(({ id }) => id === START_ROOM) ?? (rooms[0] as Room);
  return new World(rooms, start ?? usual.id, game_room ?? GAME_ROOM);
}

function faultsOf(plan: WorldFile): Fault[] {
  const ids = plan.rooms.map(({ id }) => id);
  const faults: Fault[] = [];
  const needRoom = (id: string | undefined, path: Path): void => {
    if (id === undefined || ids.includes(id)) return;
    faults.push({ path, message: `names "${id}", which is no room. Did you mean "${closest(id, ids)}"?` });
  };
  needRoom(plan.start, ['start']);
  needRoom(plan.game_room, ['game_room']);
  plan.rooms.forEach(({ id, exits }, index) => {
    if (ids.indexOf(id) < index)
      faults.push({ path: ['rooms', index, 'id'], message: 'is that of an earlier room' });
    exits.forEach(({ direction, targetRoomId }, nth) => {
      const path = ['rooms', index, 'exits', nth];
      needRoom(targetRoomId, path);
      if (exits.findIndex((other) => plain(other.direction) === plain(direction)) < nth) {
        faults.push({ path, message: `repeats the direction "${direction}"` });
      }
    });
  });
  return faults;
}

/** Describes a place in the file for an error message, such as `room "cellar": exit 2`. */
function subjectOf(given: unknown, path: Path): string {
  const [, index, ...within] = path;
  if (typeof index !== 'number') return path[0] === 'rooms' ? 'rooms:' : path.join('.');
  const id = (given as { rooms: ({ id?: unknown } | undefined)[] }).rooms[index]?.id;
  const room = `room ${typeof id === 'string' ? JSON.stringify(id) : index + 1}`;
  const [, nth, field = ''] = within;
  if (typeof nth === 'number') return `${room}: exit ${nth + 1} ${String(field)}`.trim();
  return within.length > 0 ? `${room}: ${within.join('.')}` : room;
}
