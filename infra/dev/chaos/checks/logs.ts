/** Checks that each log is complete and legal, and that stored copies and viewers' streams equal it. */
import { isDeepStrictEqual } from 'node:util';
import {
  CELLS,
  hasMissionEnded,
  type MatchEvent,
  type Moves,
  openColumns,
  playerAt,
  streamEventsOf,
  summaryOf,
  totalGames,
  winningCells,
} from '#contracts';
import type { Viewing } from '../journal.ts';
import type { StoredMatch, StoredTournament, Stores } from '../stores.ts';
import { CHAT_ROOM } from '../workload/chat.ts';
import { type Check, sameList, unless } from './check.ts';

const RESULTS = ['agora.result.recorded', 'agora.result.graded'];

export const logsAreGaplessAndLegal: Check = ({ stores: { matches, tournaments, missions } }) => [
  ...matches.flatMap(({ id, log }) => gapsIn(`match ${id}`, log, 'index', 0)),
  ...tournaments.flatMap(({ id, log }) => gapsIn(`tournament ${id}`, log, 'index', 0)),
  ...missions.flatMap(({ id, events }) => gapsIn(`mission ${id}`, events, 'seq', 1)),
  ...matches.flatMap(illegalSteps),
  ...tournaments.flatMap((tournament) => miscounts(tournament, matches)),
];

export const copiesEqualTheLog: Check = ({ stores: { matches, tournaments, missions } }) => [
  ...matches.flatMap(({ id, log, history, results }) => [
    ...sameList(`history's log of match ${id}`, history.events, log),
    ...sameList(
      `history's row for match ${id}`,
      history.rows,
      log.slice(-1).map((last) => ({ ...summaryOf(last), voided: false })),
    ),
    ...sameList(
      `the results of match ${id}`,
      results,
      log.at(-1)?.type === 'agora.match.ended' ? RESULTS : [],
    ),
  ]),
  ...tournaments.flatMap(({ id, log, history }) => {
    const last = log.at(-1)?.data;
    const isSame = history?.index === last?.index && isDeepStrictEqual(history?.pairings, last?.pairings);
    return unless(isSame, `history's state of tournament ${id} is not that of its log`);
  }),
  ...missions.flatMap(({ id, events, relayed }) => sameList(`NATS's log of mission ${id}`, relayed, events)),
];

export const viewersSawTheLog: Check = ({ journal, stores }) => {
  const said = stores.rooms.flatMap(({ type, subject, data }) =>
    type === 'agora.room.said' && subject === CHAT_ROOM ? data.content : [],
  );
  return [
    ...journal.viewings.flatMap((viewing) => {
      const { kind, id, frames, isOver } = viewing;
      const owed = expectedFrames(viewing, stores).slice(0, isOver ? undefined : frames.length);
      return sameList(`what a viewer saw of ${kind} ${id}`, frames, owed);
    }),
    ...journal.hearings.flatMap(({ bot, lines }) => {
      const start = Math.max(0, said.indexOf(lines[0] ?? ''));
      return sameList(
        `what ${bot} heard from "${lines[0]}" on`,
        lines,
        said.slice(start, start + lines.length),
      );
    }),
  ];
};

function expectedFrames({ kind, id, frames }: Viewing, { matches, missions }: Stores): Viewing['frames'] {
  if (kind === 'match') return matches.find((match) => match.id === id)?.log.flatMap(streamEventsOf) ?? [];
  const { events = [] } = missions.find((mission) => mission.id === id) ?? {};
  // A stream ends when its mission does. Later events, such as a late cost, need not be sent.
  const end = events.findIndex(
    ({ type, data }) => type === 'agora.squad.mission_changed' && hasMissionEnded(data.mission.status),
  );
  return events
    .slice(0, end < 0 ? undefined : Math.max(end + 1, frames.length))
    .map(({ type, time, data }) => ({
      event: type.replace('agora.squad.', ''),
      data: { ...data, time },
    }));
}

/** Reports the first event whose `field` breaks the count up from `first`, if any. */
function gapsIn<Field extends string>(
  what: string,
  log: { data: Record<NoInfer<Field>, number> }[],
  field: Field,
  first: number,
): string[] {
  const numbers = log.map(({ data }) => data[field]);
  const place = numbers.findIndex((number, each) => number !== first + each);
  return unless(place < 0, `the log of ${what} has event ${numbers[place]} where ${first + place} belongs`);
}

/** Checks each move against the board, independently of the rules that wrote the log. */
function illegalSteps({ id, log }: StoredMatch): string[] {
  const place = log.findIndex((event, each) => !follows(event, log[each - 1]?.data.moves));
  return unless(place < 0, `event ${place} of match ${id} (${log[place]?.type}) breaks the rules`);
}

function follows({ type, data }: MatchEvent, before: Moves | undefined): boolean {
  if (!before || type === 'agora.match.started')
    return !before && type === 'agora.match.started' && isDeepStrictEqual(data.moves, data.opening);
  const isWon = winningCells(before) !== null;
  if (type === 'agora.match.moved') {
    const isInTurn = !isWon && data.ply === before.length && data.player === playerAt(before.length);
    return (
      isInTurn &&
      openColumns(before).includes(data.column) &&
      isDeepStrictEqual(data.moves, [...before, data.column])
    );
  }
  if (!isDeepStrictEqual(data.moves, before)) return false;
  if (type === 'agora.match.rejected') return !isWon;
  if (isWon) return data.reason === 'connect_four' && data.winner_player === playerAt(before.length - 1);
  return data.reason !== 'connect_four' && (data.reason === 'draw') === (before.length === CELLS);
}

function miscounts({ id, log }: StoredTournament, matches: StoredMatch[]): string[] {
  const state = log.at(-1)?.data;
  if (state?.status !== 'finished') return [];
  const played = matches.filter((match) => match.log[0]?.data.tournament_id === id).length;
  const counted = state.pairings.reduce((sum, { wins_a, wins_b, draws }) => sum + wins_a + wins_b + draws, 0);
  const total = totalGames(state);
  return unless(
    played === total && counted === total,
    `tournament ${id} has ${total} games, played ${played} and counted ${counted}`,
  );
}
