import { AckPolicy, connect, consumerOpts, createInbox, type NatsConnection } from 'nats';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  accept,
  envelope,
  LIST_MATCHES,
  MATCH_LOG,
  type MatchEvent,
  MOVE_QUEUE,
  PUBLIC_LOGS,
  SQUAD_LOG,
  type SquadEvent,
  stateAfter,
} from '#contracts';
import { setUpNats } from '#harness/bus';
import { ask, EventLog, issueJob, LogConsumer, respond } from '#kit';
import { playOut, setupOf } from '../../../contracts/testing/fixtures.ts';

const [started, moved] = playOut([3], {
  setup: setupOf({ match_id: '00000000-0000-4000-8000-000000000000' }),
}) as [MatchEvent, MatchEvent];
const subject = `agora.v1.match.${started.subject}`;

const nats = setUpNats();
let log: EventLog<MatchEvent>;
let outside: NatsConnection;

beforeAll(async () => {
  log = new EventLog(nats.bus, MATCH_LOG);
  await log.append(started.subject, started, 0);
  await issueJob(
    nats.bus,
    MOVE_QUEUE,
    { id: 'ada', config_id: 'a' },
    { state: stateAfter(started), seq: 1, receipt: '' },
  );
  const { host, username, password } = new URL(nats.outsideUrl);
  outside = await connect({ servers: host, user: username, pass: password });
});

afterAll(async () => {
  await outside?.close();
});

const request = (to: string, body: unknown = {}) => outside.request(to, JSON.stringify(body));
const DENIED = /permissions.violation/i;

describe('the outside login can', () => {
  test('hear events live, but not the appends that were refused', async () => {
    const events = playOut([0, 1]);
    const id = events[0]!.subject;
    const heard: string[] = [];
    outside.subscribe(`agora.v1.match.${id}`, {
      callback: (_error, message) => heard.push(message.json<MatchEvent>().id),
    });
    await outside.flush();
    const seq = await log.append(id, events[0]!, 0);
    expect(await log.append(id, events[2]!, 0)).toBeNull();
    await log.append(id, events[1]!, seq!);
    await expect.poll(() => heard).toEqual([`${id}:0`, `${id}:1`]);
  });

  test.each(PUBLIC_LOGS)('keep a filtered durable consumer on $stream', async ({ stream, prefix }) => {
    const { consumers, streams } = await outside.jetstreamManager();
    expect(await streams.find(`${prefix}.*`)).toBe(stream);
    await consumers.add(stream, {
      durable_name: 'mine',
      ack_policy: AckPolicy.Explicit,
      filter_subject: `${prefix}.*`,
    });
    expect(await consumers.delete(stream, 'mine')).toBe(true);
  });

  test('read with an ordered consumer, and with a push consumer', async () => {
    const ordered = await outside.jetstream().consumers.get('MATCHES');
    expect((await ordered.next())?.json()).toEqual(started);
    const pushed = await outside
      .jetstream()
      .subscribe(subject, consumerOpts().durable('pushed').deliverTo(createInbox()).ackExplicit());
    const { value } = await pushed[Symbol.asyncIterator]().next();
    expect([value.subject, await value.ackAck()]).toEqual([subject, true]);
  });
});

describe('acks and flow control, in their first form and in v2', () => {
  const FORMS = [
    '$JS.ACK.STREAM.mine.1.2.3.4.5',
    '$JS.ACK._.hash.STREAM.mine.1.2.3.4.5',
    '$JS.ACK.hub.hash.STREAM.mine.1.2.3.4.5.later',
    '$JS.FC.STREAM.mine.abcd',
    '$JS.FC._.hash.STREAM.mine.abcd',
  ];
  const subjectsOf = (stream: string) => FORMS.map((form) => form.replace('STREAM', stream));

  test.each(PUBLIC_LOGS)("of $stream reach the services' account", async ({ stream }) => {
    const heard: string[] = [];
    const { link } = nats.bus;
    const listeners = subjectsOf(stream).map((to) =>
      link.nats.subscribe(to, { max: 1, callback: () => void heard.push(to) }),
    );
    await link.nats.flush();
    for (const listener of listeners) outside.publish(listener.getSubject());
    await expect.poll(() => heard).toEqual(subjectsOf(stream));
  });

  test.each([
    ...subjectsOf('MOVE_JOBS'),
    ...subjectsOf('SQUADS'),
    // A public stream's name, where the other form has its stream.
    '$JS.ACK.SQUADS.mine.MATCHES.2.3.4.5',
    '$JS.ACK.MATCHES.hash.SQUADS.mine.1.2.3.4.5',
    '$JS.FC.SQUADS.mine.MATCHES',
    '$JS.FC.MATCHES.hash.SQUADS.mine.abcd',
  ])('are refused on %s', async (to) => {
    await expect(request(to)).rejects.toThrow(DENIED);
  });
});

describe('the outside login cannot', () => {
  test.each([subject, `stored.${subject}`, 'agora.private.v1.request.game-engine.start', '$KV.ROSTER.mine'])(
    'publish to %s',
    async (to) => {
      await expect(request(to, moved)).rejects.toThrow(DENIED);
    },
  );

  test("hear a mission's events", async () => {
    const heard: string[] = [];
    const all = outside.subscribe('agora.v1.>', {
      callback: (_error, message) => heard.push(message.subject),
    });
    onTestFinished(() => all.unsubscribe());
    await outside.flush();
    const missionId = crypto.randomUUID();
    const event: SquadEvent = {
      ...envelope('squad-coordinator', { id: `${missionId}:1`, subject: missionId, time: started.time }),
      type: 'agora.squad.file_changed',
      data: { seq: 1, path: 'secret.md', size: 1 },
    };
    expect(await new EventLog(nats.bus, SQUAD_LOG).append(missionId, event, 0)).not.toBeNull();
    const after = playOut([])[0]!;
    await log.append(after.subject, after, 0);
    await expect.poll(() => heard).toEqual([`agora.v1.match.${after.subject}`]);
  });

  test('forge an event by having the server reply to its subject', async () => {
    outside.publish('$JS.API.STREAM.INFO.MATCHES', '', { reply: subject });
    await request('$JS.API.STREAM.INFO.MATCHES');
    expect((await log.last(started.subject))?.event).toEqual(started);
  });

  test('forge an event or a request by aiming a push consumer at its subject', async () => {
    const watched = playOut([])[0]!;
    const seen: unknown[] = [];
    const listening = new AbortController();
    onTestFinished(() => listening.abort());
    void log.listen(watched.subject, listening.signal, { onEvent: ({ event }) => seen.push(event.id) });
    void respond(nats.bus, LIST_MATCHES, listening.signal, async ({ limit }) => {
      seen.push(limit);
      return accept({ matches: [], next_cursor: null });
    });
    await nats.bus.link.nats.flush();

    const { consumers } = await outside.jetstreamManager();
    const targets = [
      { deliver_subject: `stored.agora.v1.match.${watched.subject}` },
      { deliver_subject: 'agora.private.v1.request.history.matches', deliver_group: 'history' },
    ];
    for (const [place, target] of targets.entries()) {
      await consumers.add('MATCHES', {
        durable_name: `aimed${place}`,
        filter_subject: subject,
        ack_policy: AckPolicy.None,
        ...target,
      });
      await expect.poll(async () => (await consumers.info('MATCHES', `aimed${place}`)).num_pending).toBe(0);
    }
    await log.append(watched.subject, watched, 0);
    await expect.poll(() => seen).toContain(watched.id);
    await ask(nats.bus, LIST_MATCHES, { limit: 7 });
    expect(seen).toEqual([watched.id, 7]);
  });

  test.each([
    '$JS.API.STREAM.MSG.GET.MOVE_JOBS',
    '$JS.API.CONSUMER.CREATE.MOVE_JOBS.mine',
    '$JS.API.CONSUMER.MSG.NEXT.MOVE_JOBS.ada_a',
    '$JS.API.STREAM.MSG.GET.UNUSED_CALLS',
    '$JS.API.STREAM.INFO.SQUADS',
    '$JS.API.STREAM.MSG.GET.SQUADS',
    '$JS.API.DIRECT.GET.SQUADS',
    '$JS.API.CONSUMER.CREATE.SQUADS.mine',
    '$JS.API.CONSUMER.DURABLE.CREATE.SQUADS.mine',
    '$JS.API.DIRECT.GET.KV_ROSTER',
    '$JS.API.STREAM.CREATE.COPY',
    '$JS.API.STREAM.UPDATE.MATCHES',
    '$JS.API.STREAM.PURGE.MATCHES',
    '$JS.API.STREAM.DELETE.MATCHES',
    '$JS.API.STREAM.MSG.DELETE.MATCHES',
    '$JS.API.CONSUMER.CREATE.MATCHES',
    '$JS.API.CONSUMER.LIST.MATCHES',
    '$JS.API.CONSUMER.NAMES.MATCHES',
    '$JS.API.STREAM.MSG.GET.KV_SETTINGS',
    '$JS.API.STREAM.MSG.GET.KV_SET_ASIDE',
  ])('call %s', async (api) => {
    await expect(request(api)).rejects.toThrow(DENIED);
  });

  test.each(['>', 'agora.private.>', 'stored.closed.>', '_AGORA_INBOX.>'])(
    'subscribe to %s',
    async (wildcard) => {
      const refusal = new Promise((resolve) => outside.subscribe(wildcard, { callback: resolve }));
      expect(String(await refusal)).toMatch(DENIED);
    },
  );

  test("disturb a service's consumer by its plain name, directly or through a push consumer", async () => {
    const heard: number[] = [];
    const consuming = new AbortController();
    onTestFinished(() => consuming.abort());
    void new LogConsumer(nats.bus, MATCH_LOG, 'history').run(consuming.signal, async (batch) => {
      for (const { seq, ack } of batch) {
        heard.push(seq);
        ack();
      }
    });
    await expect.poll(() => heard).toContain(1);

    const { consumers, streams } = await outside.jetstreamManager();
    await expect(consumers.delete('MATCHES', 'history')).rejects.toThrow('not found');
    const deliver_subject = '$JS.API.CONSUMER.MSG.NEXT.MATCHES.history';
    await consumers.add('MATCHES', {
      durable_name: 'thief',
      ack_policy: AckPolicy.None,
      headers_only: true,
      deliver_subject,
    });
    const [next] = playOut([]);
    const seq = await log.append(next!.subject, next!, 0);
    await expect.poll(() => heard).toContain(seq);
    expect((await consumers.info('MATCHES', 'thief')).delivered.consumer_seq).toBe(0);
    expect(JSON.stringify(await streams.info('MATCHES'))).not.toContain(nats.bus.link.consumerName(''));
  });
});
