/** The ways in which `agora play` shows a match. */
import { setTimeout as sleep } from 'node:timers/promises';
import logUpdate from 'log-update';
import type { Game, Moves, StreamEvent } from '#contracts';
import { durationText, inert, jsonText, paint } from '../terminal/text.ts';
import { boardDrawing, resultText, seatText } from './match-text.ts';

/** The least time for which each position is shown, because bots can end a game in milliseconds. */
const MIN_POSITION_MS = 200;
const CLOCK_TICK_MS = 250;

export interface MatchView {
  show(event: StreamEvent): void | Promise<void>;
  /** Shows a message about the command itself, such as a lost connection. */
  note(text: string): void;
  /** Shows the result and ends the view. `game` is null if the match's final state could not be fetched. */
  close(game: Game | null): void;
}

export function jsonView(): MatchView {
  return {
    show: () => {},
    note: (text) => console.error(text),
    close: (game) => game && console.log(jsonText(game)),
  };
}

export function linesView(title: string): MatchView {
  console.log(title);
  return {
    show(event): void {
      const line = lineOf(event);
      if (line) console.log(line);
    },
    note: (text) => console.error(text),
    close: (game) => game && console.log(`\n${boardDrawing(game.moves)}\n\n${resultText(game)}`),
  };
}

export function boardView(title: string): MatchView {
  // A terminal that was never given a size, as under `script`, reports 0, and every line would wrap.
  process.stdout.columns ||= 80;
  process.stdout.rows ||= 24;
  let moves: Moves = [];
  let latest = '';
  let status = (): string => '';
  let nextPositionAt = 0;
  const draw = (): void => logUpdate([title, '', boardDrawing(moves), '', latest, status()].join('\n'));
  const clock = setInterval(draw, CLOCK_TICK_MS);
  return {
    async show(event): Promise<void> {
      if (event.event === 'agent_moved') await sleep(Math.max(0, nextPositionAt - Date.now()));
      if (event.event === 'agent_thinking') {
        const since = Date.now();
        status = () => thinkingText(seatText(event.data.agent, event.data.player), Date.now() - since);
      }
      if (event.event === 'board_update') {
        moves = event.data.moves;
        nextPositionAt = Date.now() + MIN_POSITION_MS;
      }
      latest = lineOf(event) ?? latest;
      draw();
    },
    note(text): void {
      latest = text;
      draw();
    },
    close(game): void {
      clearInterval(clock);
      const ending = game ? [paint('bold', resultText(game))] : [];
      logUpdate([title, '', boardDrawing(game?.moves ?? moves), '', ...ending].join('\n'));
      logUpdate.done();
    },
  };
}

function lineOf({ event, data }: StreamEvent): string | null {
  if (event !== 'agent_moved' && event !== 'error') return null;
  const turn = `ply ${data.ply}: ${seatText(data.agent, data.player)}`;
  return event === 'error'
    ? `${turn} gave no move. ${inert(data.message)}`
    : `${turn} plays column ${data.column} (${durationText(data.latency_ms)})`;
}

function thinkingText(seat: string, elapsedMs: number): string {
  const clock = elapsedMs < 1000 ? '' : ` ${Math.floor(elapsedMs / 1000)} s`;
  return `${seat} is thinking…${clock}  ${paint('dim', 'Ctrl+C cancels the match')}`;
}
