import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { type DeadLetter, MATCH_LOG, TOURNAMENT_LOG } from '#contracts';
import { Arena } from '#harness/arena';
import { EventLog, LogConsumer } from '#kit';
import { playOut, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { agentRunner } from '../../../services/agent-runner/app.ts';
import { gameEngine } from '../../../services/game-engine/app.ts';
import { gateway } from '../../../services/gateway/app.ts';
import { history } from '../../../services/history/app.ts';
import { Store } from '../../../services/history/store/database.ts';
import { purgeLogs } from '../../../services/history/store/retention.ts';
import { silent, startHarness } from '../../../services/history/testing/harness.ts';

const SET_ASIDE = '/api/system/set-aside';
const TOMORROW = new Date(Date.now() + 86_400_000);

test("junk in a match's and a tournament's own subject stops nothing, and is reported", async () => {
  const harness = await startHarness();
  const runnerEnv = { AGORA_DETECT_CLIS: 'false', AGORA_SERVICES: 'game-engine' };
  const [url, runner] = await Promise.all([
    harness.serve(gateway),
    harness.run(agentRunner, runnerEnv),
    harness.run(gameEngine),
    harness.run(history),
  ]);
  const arena = new Arena(url);
  await expect.poll(runner.check).toBeNull();
  const litter = async (subject: string) =>
    (await harness.bus.link.jetstream.publish(subject, '{"specversion":')).seq;

  const started = await arena.post('/api/game/start', { agent_a: 'human', agent_b: 'human' });
  const { game_id, seat_tokens } = (await started.json()) as {
    game_id: string;
    seat_tokens: Record<string, string>;
  };
  const watched = arena.watch(game_id);
  const seqs = [];
  for (const [ply, column] of X_WINS.entries()) {
    seqs.push(await litter(`${MATCH_LOG.prefix}.${game_id}`));
    const move = { seat_token: seat_tokens[ply % 2 ? 'O' : 'X'], column, ply };
    expect((await arena.post(`/api/game/${game_id}/move`, move)).status).toBe(200);
  }
  expect(await watched).toEqual(await arena.watch(game_id));
  expect(await arena.detail(game_id)).toMatchObject({ moves: X_WINS, winner_player: 'X' });

  const created = await arena.post('/api/tournaments', {
    agents: ['random', 'greedy'],
    pairs: 1,
    concurrency: 1,
  });
  const { tournament_id } = (await created.json()) as { tournament_id: string };
  const littering = new AbortController();
  const matches = new EventLog(harness.bus, MATCH_LOG);
  void matches.listen('*', littering.signal, {
    onEvent: ({ event }) => event.data.index === 2 && void litter(`${MATCH_LOG.prefix}.${event.subject}`),
  });
  await litter(`${TOURNAMENT_LOG.prefix}.${tournament_id}`);
  await expect
    .poll(() => arena.json(`/api/tournaments/${tournament_id}`))
    .toMatchObject({ status: 'finished', played: 2 });
  littering.abort();

  const ids = async () => (await arena.json<DeadLetter[]>(SET_ASIDE)).map(({ id }) => id);
  const expected = seqs.flatMap((seq) => [`MATCHES.game-engine.${seq}`, `MATCHES.history.${seq}`]);
  await expect.poll(ids).toEqual(expect.arrayContaining(expected));
  const isPurged = async () => {
    await purgeLogs(harness.bus, harness.db, TOMORROW);
    return (await harness.bus.link.manager.streams.info('MATCHES')).state.messages === 0;
  };
  await expect.poll(isPurged).toBe(true);

  const path = `${SET_ASIDE}/${expected[0]}`;
  expect(await (await arena.get(`${path}/bytes`)).text()).toBe('{"specversion":');
  expect((await fetch(url + path, { method: 'DELETE' })).status).toBe(200);
  expect((await arena.get(`${path}/bytes`)).status).toBe(404);
  expect((await arena.post(`${SET_ASIDE}/a.b.*/retry`, {})).status).toBe(400);
});

test('an event that Postgres refuses holds up no other, nor retention, and is stored once it is retried', async () => {
  const harness = await startHarness();
  const [refused, fine] = [playOut(X_WINS), playOut(X_WINS)];
  const id = refused[0]!.subject;
  await sql
    .raw(`alter table matches add constraint picky check (id <> '${id}' or status = 'playing')`)
    .execute(harness.db);
  await harness.append(MATCH_LOG, [...refused, ...fine]);
  const [url] = await Promise.all([harness.serve(gateway), harness.run(history)]);
  const arena = new Arena(url);
  await expect.poll(() => new LogConsumer(harness.bus, MATCH_LOG, 'history').acknowledgedSeq()).toBe(18);
  expect(await arena.json(SET_ASIDE)).toMatchObject([
    { id: 'MATCHES.history.9', reason: 'failed', error: expect.stringContaining('picky') },
  ]);
  expect(await arena.json('/api/history?status=finished')).toMatchObject([{ id: fine[0]!.subject }]);
  expect(await purgeLogs(harness.bus, harness.db, TOMORROW)).toBe(18);

  await sql`alter table matches drop constraint picky`.execute(harness.db);
  expect((await arena.post(`${SET_ASIDE}/MATCHES.history.9/retry`, {})).status).toBe(202);
  await expect.poll(() => arena.json(SET_ASIDE)).toEqual([]);
  expect(await arena.detail(id)).toMatchObject({ status: 'finished', moves: X_WINS });

  // Each of these passes, though Postgres answers again by the time that it is judged.
  const store = new Store(harness.databaseUrl, silent);
  for (const statement of [
    'select pg_terminate_backend(pg_backend_pid())',
    'select pg_cancel_backend(pg_backend_pid()), pg_sleep(10)',
    ...['disk_full', 'deadlock_detected', 'read_only_sql_transaction'].map(
      (name) => `do $$ begin raise ${name}; end $$`,
    ),
  ]) {
    const error = await sql
      .raw(statement)
      .execute(harness.db)
      .catch((thrown: unknown) => thrown);
    expect(await store.isOutage(error), statement).toBe(true);
  }
  await store.close();
});
