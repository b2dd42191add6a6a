/** Waits for a tournament's final ratings, since its last games are stored and graded shortly after it ends. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiClient, nullIfTransient, type Rating, sessionSchema, type TournamentView } from '#contracts';
import { commandText } from '../terminal/command-text.ts';

const MAX_WAIT_MS = 15_000;
const POLL_MS = 250;

type Played = Pick<TournamentView, 'id' | 'played' | 'voided'>;

/** The ratings once every game is stored and graded, or as they stand after `MAX_WAIT_MS`. */
export async function awaitRatings(api: ApiClient, { id, played, voided }: Played): Promise<Rating[]> {
  const deadline = Date.now() + (voided ? 0 : MAX_WAIT_MS);
  const session = await api.get('/api/session', sessionSchema).catch(nullIfTransient);
  const awaited = session?.services.includes('analyst') ? 'graded_games' : 'games';
  for (;;) {
    const ratings = await api.leaderboard({ tournament: id }).catch(nullIfTransient);
    if (!ratings || countOf(awaited, ratings) >= played || Date.now() >= deadline) return ratings ?? [];
    await sleep(POLL_MS);
  }
}

/** A note that the ratings lack some of the games played, or null. Ungraded games are marked in the table instead. */
export function missingGamesNote({ id, played }: Played, ratings: readonly Rating[]): string | null {
  const games = countOf('games', ratings);
  if (games >= played) return null;
  const command = commandText(`leaderboard --tournament ${id}`);
  return `This table rests on ${games} of the ${played} games. The others are void, or not stored yet: see \`${command}\`.`;
}

/** The number of games, or graded games, behind the ratings. Each is in both players' rows, so the sum is halved. */
export function countOf(field: 'games' | 'graded_games', ratings: readonly Rating[]): number {
  return Math.floor(ratings.reduce((sum, rating) => sum + rating[field], 0) / 2);
}
