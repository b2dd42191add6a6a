/** The record of a small run in which all went well. Events hold only the fields that the checks read. */
import { decide, type MatchEvent, stateAfter, streamEventsOf, summaryOf } from '#contracts';
import { playOut, setupOf, TIME, X_WINS } from '../../../../contracts/testing/fixtures.ts';
import type { Evidence } from '../checks/check.ts';
import { type Fact, Journal } from '../journal.ts';
import type { StoredMatch, Stores } from '../stores.ts';
import { TOURNAMENT_ACCOUNT } from '../workload/agents.ts';

export const NOW = Date.parse(TIME);
const TOURNAMENT_ID = crypto.randomUUID();

export function storedMatch(log: MatchEvent[]): StoredMatch {
  return {
    id: log[0]!.subject,
    log,
    results: ['agora.result.recorded', 'agora.result.graded'],
    history: {
      events: structuredClone(log),
      rows: [{ ...summaryOf(log.at(-1)!), voided: false }],
      isGraded: true,
    },
  };
}

export function cancelled(log: MatchEvent[]): MatchEvent[] {
  return [...log, ...decide(stateAfter(log.at(-1)!), { type: 'cancel', detail: 'Asked for.' }, TIME)];
}

export function offerOf(ply: number) {
  const parts = [{ data: { ply, legal_columns: [0] } }];
  return { kind: 'status' as const, key: 'input-required', body: { state: '', message: { parts } } };
}

export function soundEvidence(): Evidence {
  const stores = soundStores();
  return { journal: journalOf(stores), stores };
}

function soundStores(): Stores {
  const inTournament = () => setupOf({ kind_a: 'api', kind_b: 'builtin', tournament_id: TOURNAMENT_ID });
  const states = ['running', 'paused', 'finished'].map((status, index) => {
    return { index, status, seed: 7, pairs: 1, pairings: [{ wins_a: 1, wins_b: 1, draws: 0 }] };
  });
  const events = ['paused', 'completed'].map((status, place) => ({
    type: 'agora.squad.mission_changed',
    time: TIME,
    data: { seq: place + 1, mission: { status, pause: place ? null : { reason: 'maxBudgetUsd' } } },
  }));
  return {
    matches: [
      playOut(X_WINS, { setup: setupOf({ kind_a: 'human' }) }),
      cancelled(playOut([], { setup: setupOf({ opening: [3] }) })),
      playOut(X_WINS, { setup: inTournament() }),
      playOut(X_WINS, { setup: inTournament() }),
    ].map(storedMatch),
    tournaments: [
      { id: TOURNAMENT_ID, log: states.map((data) => ({ data })), history: { ...states.at(-1) } } as never,
    ],
    missions: [
      {
        id: 'mission',
        goal: 'Errand 1',
        status: 'completed',
        spentUsd: 0.02,
        costsUsd: [0.01, 0.01],
        events: events as never,
        relayed: structuredClone(events) as never,
        tasks: [{ taskId: 'task', title: 'Task' }],
        mail: [{ messageId: 'mail', content: 'News' }],
        checkpoints: [{ checkpointId: 'checkpoint', phase: 'Middle' }],
        transcripts: '[call 1] [call 3]',
        lines: ['Mine', 'Yours'],
      },
    ],
    a2aTasks: [
      {
        id: 'a2a',
        state: 'completed',
        events: [
          { kind: 'message', key: 'digest', body: { messageId: 'message' } },
          offerOf(0),
          offerOf(2),
          { kind: 'status', key: 'completed', body: { state: '' } },
        ],
      },
    ],
    rooms: ['a', 'b', 'c'].map(
      (id) => ({ type: 'agora.room.said', subject: 'cafe', id, data: { content: `Line ${id}` } }) as never,
    ),
    deadLetters: [
      {
        id: 'MATCHES.history.5',
        stream: 'MATCHES',
        consumer: 'history',
        seq: 5,
        subject: 'x',
        reason: 'unreadable',
      } as never,
    ],
  };
}

function journalOf({ matches, missions }: Stores): Journal {
  const [won, ended] = matches as [StoredMatch, StoredMatch];
  const facts: [Fact['kind'], string, string][] = [
    ['match', '3', ended.id],
    ['move', `${won.id} 1`, '1'],
    ['tournament', '7', TOURNAMENT_ID],
    ['mission', 'Errand 1', 'mission'],
    ['task', 'Task', 'task'],
    ['mail', 'News', 'mail'],
    ['checkpoint', 'Middle', 'checkpoint'],
    ['line', 'Line b', 'b'],
    ['a2a-message', 'message', 'a2a'],
  ];
  const calls = [
    ['step 0', 'agent-runner-1', 'Errand 1'],
    ['step 0', 'agent-runner-2', 'Errand 1'],
    ['rook, 3', 'agent-runner-2', TOURNAMENT_ACCOUNT],
    ['step 1', 'agent-runner-2', 'Errand 1'],
  ] as const;
  const missionFrames = missions[0]!.events.map(({ data, time }) => ({
    event: 'mission_changed',
    data: { ...data, time },
  }));
  return {
    ...new Journal(),
    faults: [
      { kind: 'kill', part: 'agent-runner-1', atMs: 0, forMs: 1, from: NOW, to: NOW + 1, isDrained: false },
    ],
    acknowledged: facts.map(([kind, intent, value]) => ({ kind, intent, value })),
    endings: [
      { kind: 'match', id: won.id, state: 'connect_four, won by X' },
      { kind: 'tournament', id: TOURNAMENT_ID, state: 'finished' },
      { kind: 'mission', id: 'mission', state: 'completed' },
      { kind: 'a2a-task', id: 'a2a', state: 'completed' },
    ],
    viewings: [
      { kind: 'match', id: won.id, frames: won.log.flatMap(streamEventsOf), resumes: 1, isOver: true },
      { kind: 'mission', id: 'mission', frames: missionFrames, resumes: 1, isOver: true },
    ],
    hearings: [{ bot: 'Ada', lines: ['Line b', 'Line c'] }],
    calls: calls.map(([question, runner, account], number) => ({
      number,
      at: NOW + number,
      question,
      runner,
      account,
    })),
    budgets: [{ account: 'Errand 1', at: NOW, calls: 1, underWay: 1 }],
    cancels: [ended.id],
    staleWrites: [{ content: 'Stale', isRefused: true }],
    edits: ['Mine', 'Yours'].map((line) => ({ goal: 'Errand 1', line })),
    payments: ['Invoice 1', 'Invoice 2'],
    poison: [{ stream: 'MATCHES', subject: 'x', seq: 5, reason: 'unreadable', reporters: ['history'] }],
  };
}
