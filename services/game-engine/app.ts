import {
  ANSWER_LOG,
  ANSWER_MOVE,
  CANCEL_MATCH,
  EXAM_LOG,
  FIND_REUSABLE_POSITIONS,
  MATCH_LOG,
  MAY_CALL,
  PLAY_MOVE,
  ROSTER_BUCKET,
  START_EXAM,
  START_MATCH,
  START_TOURNAMENT,
  STEER_EXAM,
  STEER_TOURNAMENT,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import { type App, Bucket, EventLog, LogConsumer, type Service, UptimeMonitor } from '#kit';
import { Capacity } from './capacity.ts';
import { type EngineConfig, engineConfigSchema } from './config.ts';
import type { Engine } from './engine.ts';
import { Exams } from './exams/progress.ts';
import { Absences } from './matches/absences.ts';
import { cancelMatch } from './matches/cancel.ts';
import { followUpMatches } from './matches/follow-up.ts';
import { applyAnswer } from './requests/apply-answer.ts';
import { applyExamAnswer, findReusable, mayCallInExam, startExam, steerExam } from './requests/exams.ts';
import { playMove } from './requests/human-seat.ts';
import { startMatch } from './requests/start-match.ts';
import { mayCall, startTournament, steerTournament } from './requests/tournaments.ts';
import { followUpUnusedCalls } from './tournaments/charges.ts';
import { followUpTournaments, reportEndedMatches } from './tournaments/follow-up.ts';

export const gameEngine: Service<EngineConfig> = {
  name: 'game-engine',
  configSchema: engineConfigSchema,
  async assemble({ config, bus, log, signal, run, serve }): Promise<App> {
    const roster = new Bucket(bus, ROSTER_BUCKET);
    const engine: Engine = {
      bus,
      log,
      roster,
      matches: new EventLog(bus, MATCH_LOG),
      tournaments: new EventLog(bus, TOURNAMENT_LOG),
      unusedCalls: new EventLog(bus, UNUSED_CALL_LOG),
      exams: new EventLog(bus, EXAM_LOG),
      answers: new EventLog(bus, ANSWER_LOG),
      consumer: new LogConsumer(bus, MATCH_LOG, 'game-engine'),
      capacity: new Capacity(bus, config),
      absences: new Absences(config.AGORA_ABANDON_AFTER_MS),
      abandonAfterMs: config.AGORA_ABANDON_AFTER_MS,
      gateways: {
        http: new UptimeMonitor(bus, ['gateway']),
        a2a: new UptimeMonitor(bus, ['gateway', 'a2a-gateway']),
      },
    };
    for (const gateway of Object.values(engine.gateways)) run(gateway.watch(signal));
    serve(START_MATCH, (wanted) => startMatch(engine, wanted));
    serve(CANCEL_MATCH, ({ match_id }) => cancelMatch(engine, match_id, 'Cancelled on request.'));
    serve(PLAY_MOVE, (move) => playMove(engine, move));
    run(
      engine.consumer.run(signal, (batch) =>
        followUpMatches(engine, batch).then(() => reportEndedMatches(engine, batch)),
      ),
    );

    serve(START_TOURNAMENT, ({ tournament_id, request, margin }) =>
      startTournament(engine, tournament_id, request, margin),
    );
    serve(STEER_TOURNAMENT, ({ tournament_id, action, limits }) =>
      steerTournament(engine, tournament_id, action, limits),
    );
    const tournamentEvents = new LogConsumer(bus, TOURNAMENT_LOG, 'game-engine');
    run(tournamentEvents.run(signal, (batch) => followUpTournaments(engine, batch)));
    const unusedCalls = new LogConsumer(bus, UNUSED_CALL_LOG, 'game-engine');
    run(unusedCalls.run(signal, (batch) => followUpUnusedCalls(engine, batch)));

    const exams = new Exams(engine);
    serve(START_EXAM, (wanted) => startExam(engine, wanted));
    serve(STEER_EXAM, (wanted) => steerExam(exams, wanted));
    serve(FIND_REUSABLE_POSITIONS, (wanted) => findReusable(engine, wanted));
    run(new LogConsumer(bus, EXAM_LOG, 'game-engine').run(signal, (batch) => exams.followUpEvents(batch)));
    run(new LogConsumer(bus, ANSWER_LOG, 'game-engine').run(signal, (batch) => exams.followUpAnswers(batch)));

    serve(ANSWER_MOVE, ({ job, ...answer }) =>
      'exam_id' in job ? applyExamAnswer(engine, job, answer) : applyAnswer(engine, { job, ...answer }),
    );
    serve(MAY_CALL, (budget) =>
      'exam_id' in budget
        ? mayCallInExam(exams, budget.exam_id, budget.question)
        : mayCall(engine, budget.tournament_id),
    );
    return { close: () => exams.settled() };
  },
};
