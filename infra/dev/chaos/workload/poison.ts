/** Puts messages that nobody can use into every log, among those of work under way, and into a queue of jobs. */
import { randomUUID } from 'node:crypto';
import {
  agentToken,
  decide,
  LISTENERS,
  type LogSpec,
  MATCH_LOG,
  MOVE_QUEUE,
  RESULT_LOG,
  ROOM_LOG,
  ROSTER_BUCKET,
  SQUAD_LOG,
  stateAfter,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import { Bucket, EventLog, pause } from '#kit';
import type { Fact, Poison } from '../journal.ts';
import { CHAT_ROOM } from './chat.ts';
import type { Scene } from './scene.ts';

/** Too large for Postgres, so that an event which bears it is read well and then fails every time. */
export const POISON_INDEX = 2 ** 40;
const JUNK = '{"specversion":';
const INJECT_EVERY_MS = 3000;
const RETRY_AFTER_MS = 400;

type Dose = Omit<Poison, 'seq'> & { body: string };

/** Each kind once at least, and again and again until the last fault. */
export async function poison(scene: Scene): Promise<void> {
  const { journal, calm } = scene;
  const latest = (kind: Fact['kind']): string =>
    journal.acknowledged.findLast((fact) => fact.kind === kind)?.value ?? randomUUID();
  const marathonId = journal.acknowledged[0]?.value ?? '';
  const doses: (() => Dose | Promise<Dose>)[] = [
    () => junkIn(MATCH_LOG, marathonId, ['game-engine', 'history']),
    () => failingEvent(scene, marathonId),
    () => junkIn(TOURNAMENT_LOG, latest('tournament'), ['game-engine', 'history']),
    () => junkIn(MATCH_LOG, latest('match'), ['game-engine', 'history']),
    () => junkIn(RESULT_LOG, latest('match'), ['analyst', 'history']),
    () => junkIn(UNUSED_CALL_LOG, randomUUID(), ['game-engine', 'history']),
    // A listener reports what it happens to hear, so a fault may keep it from this.
    () => junkIn(SQUAD_LOG, latest('mission'), []),
    () => junkIn(ROOM_LOG, CHAT_ROOM, []),
  ];
  do {
    for (const dose of doses) {
      await inject(scene, dose);
      await pause(INJECT_EVERY_MS, calm);
    }
  } while (!calm.aborted);
  await inject(scene, () => junkIn(ROOM_LOG, CHAT_ROOM, [LISTENERS]));
  // Only now, since a job does not outlive NATS.
  await inject(scene, () => junkJob(scene));
}

async function inject({ bus, journal, signal }: Scene, doseOf: () => Dose | Promise<Dose>): Promise<void> {
  for (; !signal.aborted; await pause(RETRY_AFTER_MS, signal)) {
    try {
      const { body, ...dose } = await doseOf();
      const { jetstream } = bus.link;
      const injected: Poison = { ...dose, seq: null };
      journal.poison.push(injected);
      injected.seq = (await jetstream.publish(dose.subject, body)).seq;
      return;
    } catch {
      // NATS is away.
    }
  }
}

function junkIn({ stream, prefix }: LogSpec<unknown>, id: string, reporters: string[]): Dose {
  return { stream, subject: `${prefix}.${id}`, reason: 'unreadable', reporters, body: JUNK };
}

/** The end of a match that never was, modelled on a real one. */
async function failingEvent({ bus }: Scene, modelId: string): Promise<Dose> {
  const started = await new EventLog(bus, MATCH_LOG).next(modelId, 0);
  if (!started) throw new Error(`The log has no match ${modelId}`);
  const state = { ...stateAfter(started.event), match_id: randomUUID(), index: POISON_INDEX };
  const [ended] = decide(state, { type: 'cancel', detail: 'Poison.' }, new Date().toISOString());
  return { ...junkIn(MATCH_LOG, state.match_id, ['history']), reason: 'failed', body: JSON.stringify(ended) };
}

async function junkJob({ bus }: Scene): Promise<Dose> {
  const offers = (await new Bucket(bus, ROSTER_BUCKET).values()).flatMap(({ agents }) => agents);
  const bot = offers.find(({ id }) => id === 'random');
  if (!bot) throw new Error('No runner is on the roster');
  const subject = `${MOVE_QUEUE.prefix}.${agentToken(bot)}.${randomUUID()}`;
  return {
    stream: MOVE_QUEUE.stream,
    subject,
    reason: 'unreadable',
    reporters: ['agent-runner'],
    body: JUNK,
  };
}
