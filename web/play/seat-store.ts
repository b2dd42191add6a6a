/** The seats that this browser holds. A token is all that a move needs, so it is never put in a URL. */
import { z } from 'zod';
import { type StartResponse, startResponseSchema } from '#contracts';

const KEY = 'agora-seats';
export const MAX_KEPT_MATCHES = 50;

export type SeatTokens = NonNullable<StartResponse['seat_tokens']>;
type Shelf = Pick<Storage, 'getItem' | 'setItem'>;

export class SeatStore {
  readonly #shelf: () => Shelf;
  /** What storage would not take, which then lasts until a reload. */
  #unsaved: StartResponse[] | null = null;

  /** A function, because merely reading `localStorage` throws where it is blocked. */
  constructor(shelf: () => Shelf) {
    this.#shelf = shelf;
  }

  tokensFor(matchId: string): SeatTokens {
    return this.#kept().find(({ game_id }) => game_id === matchId)?.seat_tokens ?? {};
  }

  keep(started: StartResponse): void {
    if (!started.seat_tokens) return;
    const kept = [started, ...this.#kept()].slice(0, MAX_KEPT_MATCHES);
    try {
      this.#shelf().setItem(KEY, JSON.stringify(kept));
      this.#unsaved = null;
    } catch {
      this.#unsaved = kept;
    }
  }

  #kept(): StartResponse[] {
    try {
      return (
        this.#unsaved ?? z.array(startResponseSchema).parse(JSON.parse(this.#shelf().getItem(KEY) ?? '[]'))
      );
    } catch {
      return [];
    }
  }
}

export const seatStore = new SeatStore(() => localStorage);
