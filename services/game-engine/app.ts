import type { z } from 'zod';
import {
  ANSWER_MOVE,
  CANCEL_MATCH,
  MATCH_LOG,
  MAY_CALL,
  PLAY_MOVE,
  ROSTER_BUCKET,
  START_MATCH,
  START_TOURNAMENT,
  STEER_TOURNAMENT,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import {
  type App,
  Bucket,
  Entrance,
  EventLog,
  LogConsumer,
  respond,
  type Service,
  serviceConfigSchema,
  wholeNumber,
} from '#kit';
import { Absences } from './absences.ts';
import { Capacity, capacityConfigSchema } from './capacity.ts';
import type { Engine } from './engine.ts';
import { followUp } from './follow-up.ts';
import { applyAnswer } from './requests/apply-answer.ts';
import { cancelMatch } from './requests/cancel-match.ts';
import { playMove } from './requests/human-seat.ts';
import { startMatch } from './requests/start-match.ts';
import { mayCall, startTournament, steerTournament } from './requests/tournaments.ts';
import { followUpTournaments } from './tournaments/follow-up.ts';

const configSchema = serviceConfigSchema.extend({
  ...capacityConfigSchema.shape,
  AGORA_ABANDON_AFTER_MS: wholeNumber(1000, 7 * 24 * 3_600_000)
    .default(3_600_000)
    .describe(
      'How long a match waits for an agent that no runner offers, or a `human` seat for a gateway, before it is cancelled.',
    ),
});

export const gameEngine: Service<z.infer<typeof configSchema>> = {
  name: 'game-engine',
  configSchema,
  async assemble({ config, bus, log, signal, run }): Promise<App> {
    const roster = new Bucket(bus, ROSTER_BUCKET);
    const engine: Engine = {
      bus,
      log,
      roster,
      matches: new EventLog(bus, MATCH_LOG),
      tournaments: new EventLog(bus, TOURNAMENT_LOG),
      unusedCalls: new EventLog(bus, UNUSED_CALL_LOG),
      consumer: new LogConsumer(bus, MATCH_LOG, 'game-engine'),
      capacity: new Capacity(bus, config),
      absences: new Absences(config.AGORA_ABANDON_AFTER_MS),
      abandonAfterMs: config.AGORA_ABANDON_AFTER_MS,
      entrances: { http: new Entrance(bus, ['gateway']), a2a: new Entrance(bus, ['gateway', 'a2a-gateway']) },
    };
    for (const entrance of Object.values(engine.entrances)) run(entrance.watch(signal));
    run(respond(bus, START_MATCH, signal, (wanted) => startMatch(engine, wanted)));
    run(
      respond(bus, CANCEL_MATCH, signal, ({ match_id }) =>
        cancelMatch(engine, match_id, 'Cancelled on request.'),
      ),
    );
    run(respond(bus, PLAY_MOVE, signal, (move) => playMove(engine, move)));
    run(respond(bus, ANSWER_MOVE, signal, (answer) => applyAnswer(engine, answer)));
    run(engine.consumer.run(signal, (batch) => followUp(engine, batch)));

    run(
      respond(bus, START_TOURNAMENT, signal, ({ tournament_id, request }) =>
        startTournament(engine, tournament_id, request),
      ),
    );
    run(
      respond(bus, STEER_TOURNAMENT, signal, ({ tournament_id, action, limits }) =>
        steerTournament(engine, tournament_id, action, limits),
      ),
    );
    run(respond(bus, MAY_CALL, signal, ({ tournament_id }) => mayCall(engine, tournament_id)));
    run(
      new LogConsumer(bus, TOURNAMENT_LOG, 'game-engine').run(signal, (batch) =>
        followUpTournaments(engine, batch),
      ),
    );
    return {};
  },
};
