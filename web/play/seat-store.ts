/** Stores the tokens of the human seats that this browser plays. Anyone with a token can move, so none is put in a URL. */
import { z } from 'zod';
import { type StartResponse, startResponseSchema } from '#contracts';

const KEY = 'agora-seats';
export const MAX_KEPT_MATCHES = 50;

export type SeatTokens = NonNullable<StartResponse['seat_tokens']>;
type SeatStorage = Pick<Storage, 'getItem' | 'setItem'>;

export class SeatStore {
  readonly #storage: () => SeatStorage;
  /** The seats that could not be saved to storage. They last until the page is reloaded. */
  #unsaved: StartResponse[] | null = null;

  /** `storage` is a function, because even reading `localStorage` throws in a browser that blocks it. */
  constructor(storage: () => SeatStorage) {
    this.#storage = storage;
  }

  tokensFor(matchId: string): SeatTokens {
    return this.#kept().find(({ game_id }) => game_id === matchId)?.seat_tokens ?? {};
  }

  keep(started: StartResponse): void {
    if (!started.seat_tokens) return;
    const kept = [started, ...this.#kept()].slice(0, MAX_KEPT_MATCHES);
    try {
      this.#storage().setItem(KEY, JSON.stringify(kept));
      this.#unsaved = null;
    } catch {
      this.#unsaved = kept;
    }
  }

  #kept(): StartResponse[] {
    try {
      return (
        this.#unsaved ?? z.array(startResponseSchema).parse(JSON.parse(this.#storage().getItem(KEY) ?? '[]'))
      );
    } catch {
      return [];
    }
  }
}

export const seatStore = new SeatStore(() => localStorage);
