/** The budget and permission checks that apply when a key starts, plays or cancels a match. */
import {
  accept,
  findPlayable,
  HUMAN,
  isMoveOwed,
  type MatchState,
  playerAt,
  type Result,
  ROSTER_BUCKET,
  refuse,
  type StartRequest,
  type StartResponse,
  type StoredKey,
  seatOf,
} from '#contracts';
import { Bucket, childController, messageOf, onAbort } from '#kit';
import type { Gateway } from '../gateway.ts';
import { holdOf, matchCostUsd, matchReservation, type Reservation, toppedUp } from './budget.ts';
import { REVOKED, settle, withReservation } from './ledger.ts';
import { cancelWork } from './work.ts';

/** Reserves part of the key's budget for a match, calls `start`, and then watches what the match spends. */
export async function withMatchBudget(
  gateway: Gateway,
  key: StoredKey,
  { match_id, request }: { match_id: string; request: StartRequest },
  start: () => Promise<Result<StartResponse>>,
): Promise<Result<StartResponse>> {
  const { bus, matches } = gateway;
  if (couldSkewRecords(request)) {
    return refuse(
      403,
      'A match of two agents goes on their records, though unrated, so a key may not set its opening, move_timeout_ms or seed. Leave them out, or give "human" a seat.',
    );
  }
  return withReservation(gateway, key, {
    kind: 'match',
    id: match_id,
    async hasStarted(): Promise<Result<boolean>> {
      const status = (await matches.log.last(match_id))?.event.data.status;
      // `hasStarted` is called only when the key has no hold for the id, so a running match must be someone else's.
      return status === 'playing'
        ? refuse(409, `The id ${match_id} is taken.`)
        : accept(status !== undefined);
    },
    async reservationOf(current): Promise<Result<Reservation>> {
      const roster = await new Bucket(bus, ROSTER_BUCKET).values();
      const [a, b] = [findPlayable(request.agent_a, roster), findPlayable(request.agent_b, roster)];
      if (!a.ok) return a;
      return b.ok ? matchReservation(current, a.value, b.value) : b;
    },
    async start(hold): Promise<Result<StartResponse>> {
      const started = await start();
      if (started.ok && hold?.call_usd) watchSpending(gateway, key.id, match_id);
      return started;
    },
  });
}

/** Whether a match of two agents has its own opening, timeout or seed, with which a key could add losses to an agent's record. */
function couldSkewRecords({ agent_a, agent_b, opening = [], move_timeout_ms, seed }: StartRequest): boolean {
  return (
    ![agent_a, agent_b].includes(HUMAN.id) &&
    (opening.length > 0 || move_timeout_ms !== undefined || seed !== undefined)
  );
}

export async function mayPlayOn(gateway: Gateway, key: StoredKey, matchId: string): Promise<Result<null>> {
  if (!holdOf(key, matchId)?.call_usd) return accept(null);
  return topUp(gateway, key, (await gateway.matches.latest(matchId)).data);
}

async function topUp(gateway: Gateway, key: StoredKey, match: MatchState): Promise<Result<null>> {
  await settle(gateway, key);
  const covered = await gateway.keys.change(key.id, (current) => {
    const hold = holdOf(current, match.match_id);
    if (current.revoked_at) return REVOKED;
    return hold ? toppedUp(current, hold, matchCostUsd(hold, match)) : accept(current);
  });
  return covered.ok ? accept(null) : covered;
}

/** Cancels a match that its key can no longer pay for. Skips a human's turn, which costs nothing. */
async function cancelIfOverBudget(gateway: Gateway, keyId: string, match: MatchState): Promise<void> {
  if (!isMoveOwed(match) || seatOf(match, playerAt(match.moves.length)).kind === 'human') return;
  const key = await gateway.keys.byId(keyId);
  const hold = key && holdOf(key, match.match_id);
  if (!hold?.call_usd || !key || matchCostUsd(hold, match) < hold.usd) return;
  const covered = await topUp(gateway, key, match);
  if (!covered.ok && covered.problem.status === 403) await cancelWork(gateway.bus, hold);
}

/** Checks a paid match's cost after each event. If this gateway dies, `sweepKeys` on any gateway resumes the checks. */
export function watchSpending(gateway: Gateway, keyId: string, matchId: string): void {
  const { bus, matches, watchedMatches, signal } = gateway;
  if (watchedMatches.has(matchId)) return;
  watchedMatches.add(matchId);
  const watching = childController(signal);
  onAbort(watching.signal, () => watchedMatches.delete(matchId));
  const check = async (match?: MatchState): Promise<void> => {
    try {
      const state = match ?? (await matches.latest(matchId)).data;
      if (state.status !== 'playing') watching.abort();
      await cancelIfOverBudget(gateway, keyId, state);
    } catch (error) {
      bus.log.warn(`Could not check what the match ${matchId} has spent: ${messageOf(error)}`);
    }
  };
  void matches.log.listen(matchId, watching.signal, {
    onEvent: ({ event }) => void check(event.data),
    onListening: () => check(),
  });
}

/** A key may cancel its own running matches. Cancelling a match that has ended changes nothing, so any key may. */
export async function mayCancel(
  { matches }: Gateway,
  key: StoredKey,
  matchId: string,
): Promise<Result<null>> {
  return holdOf(key, matchId) || (await matches.latest(matchId)).data.status !== 'playing'
    ? accept(null)
    : refuse(403, 'A key may cancel only the matches that it started.');
}
