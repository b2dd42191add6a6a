/** Publishes poison messages, which no consumer can process, into every log and into a job queue. */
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
import type { ClientContext } from './context.ts';

/** Too large for Postgres's integer, so an event with this index parses but can never be stored. */
export const POISON_INDEX = 2 ** 40;
const JUNK = '{"specversion":';
const INJECT_EVERY_MS = 3000;
const RETRY_AFTER_MS = 400;

type Destination = Pick<LogSpec<unknown>, 'stream' | 'prefix'>;
type PoisonMessage = Omit<Poison, 'seq'> & { body: string };

/** Injects each kind of poison at least once, and repeats until the last fault. */
export async function poison(context: ClientContext): Promise<void> {
  const { journal, faultsOver } = context;
  const latest = (kind: Fact['kind']): string =>
    journal.acknowledged.findLast((fact) => fact.kind === kind)?.value ?? randomUUID();
  const marathonId = journal.acknowledged[0]?.value ?? '';
  const makers: (() => PoisonMessage | Promise<PoisonMessage>)[] = [
    () => junkIn(MATCH_LOG, marathonId, ['game-engine', 'history']),
    () => failingEvent(context, marathonId),
    () => junkIn(TOURNAMENT_LOG, latest('tournament'), ['game-engine', 'history']),
    () => junkIn(MATCH_LOG, latest('match'), ['game-engine', 'history']),
    () => junkIn(RESULT_LOG, latest('match'), ['analyst', 'history']),
    () => junkIn(UNUSED_CALL_LOG, randomUUID(), ['game-engine', 'history']),
    // These logs have only live listeners, which can miss a message during a fault, so no report is required.
    () => junkIn(SQUAD_LOG, latest('mission'), []),
    () => junkIn(ROOM_LOG, CHAT_ROOM, []),
  ];
  do {
    for (const makeMessage of makers) {
      await inject(context, makeMessage);
      await pause(INJECT_EVERY_MS, faultsOver);
    }
  } while (!faultsOver.aborted);
  await inject(context, () => junkIn(ROOM_LOG, CHAT_ROOM, [LISTENERS]));
  // Inject the job last, since jobs do not survive a restart of NATS.
  await inject(context, () => junkJob(context));
}

async function inject(
  { bus, journal, signal }: ClientContext,
  makeMessage: () => PoisonMessage | Promise<PoisonMessage>,
): Promise<void> {
  for (; !signal.aborted; await pause(RETRY_AFTER_MS, signal)) {
    try {
      const { body, ...message } = await makeMessage();
      const { jetstream } = bus.link;
      const injected: Poison = { ...message, seq: null };
      journal.poison.push(injected);
      injected.seq = (await jetstream.publish(message.subject, body)).seq;
      return;
    } catch {
      // NATS is down, so try again.
    }
  }
}

function junkIn({ stream, prefix }: Destination, id: string, reporters: string[]): PoisonMessage {
  return { stream, subject: `${prefix}.${id}`, reason: 'unreadable', reporters, body: JUNK };
}

/** An event that parses but that history cannot store: the end of a made-up match, whose index is too large. */
async function failingEvent({ bus }: ClientContext, modelId: string): Promise<PoisonMessage> {
  const started = await new EventLog(bus, MATCH_LOG).next(modelId, 0);
  if (!started) throw new Error(`The log has no match ${modelId}`);
  const state = { ...stateAfter(started.event), match_id: randomUUID(), index: POISON_INDEX };
  const [ended] = decide(state, { type: 'cancel', detail: 'Poison.' }, new Date().toISOString());
  return { ...junkIn(MATCH_LOG, state.match_id, ['history']), reason: 'failed', body: JSON.stringify(ended) };
}

async function junkJob({ bus }: ClientContext): Promise<PoisonMessage> {
  const offers = (await new Bucket(bus, ROSTER_BUCKET).values()).flatMap(({ agents }) => agents);
  const bot = offers.find(({ id }) => id === 'random');
  if (!bot) throw new Error('No runner is on the roster');
  return junkIn(MOVE_QUEUE, `${agentToken(bot)}.${randomUUID()}`, ['agent-runner']);
}
