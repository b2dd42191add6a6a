import { type ReactNode, useState } from 'react';
import { playerAt, playerSchema, type TournamentView } from '#contracts';
import { Board } from '../board/board.tsx';
import { Disc } from '../board/disc.tsx';
import { Pulse } from '../ui/badge.tsx';
import { MatchLink } from '../ui/links.tsx';
import { Panel } from '../ui/page.tsx';
import { assignSlots } from './layout.ts';

type Running = TournamentView['running'][number];

export function LiveBoards({ tournament: { running, status } }: { tournament: TournamentView }): ReactNode {
  const [slots, setSlots] = useState<(string | null)[]>([]);
  const runningIds = running.map(({ match_id }) => match_id);
  const places = assignSlots(slots, runningIds);
  if (places.some((id, place) => id !== slots[place])) setSlots(places);
  const isRunning = status === 'running';
  const count = `${running.length} ${isRunning ? 'playing' : 'on hold'}`;
  return (
    <Panel title="Boards" aside={<span className="caption tabular-nums">{count}</span>}>
      {places.length === 0 || (running.length === 0 && !isRunning) ? (
        <p className="p-4 text-muted">No match is being played. Each one's board shows here, live.</p>
      ) : (
        <ul className="grid grid-cols-2 p-2 sm:grid-cols-4 lg:grid-cols-8">
          {/* Keyed by slot, so that the focus stays when the next match takes over a slot. */}
          {[...places.entries()].map(([place, id]) => {
            const match = running.find(({ match_id }) => match_id === id);
            return (
              <li key={place}>{match ? <Tile match={match} isRunning={isRunning} /> : <EmptySlot />}</li>
            );
          })}
        </ul>
      )}
    </Panel>
  );
}

function Tile({ match, isRunning }: { match: Running; isRunning: boolean }): ReactNode {
  const { match_id, agent_a, agent_b, moves } = match;
  return (
    <MatchLink
      id={match_id}
      title={`${agent_a} vs ${agent_b}`}
      className="relative block space-y-2 rounded-lg p-2 hover:bg-sunken"
    >
      <div aria-hidden>
        <Board moves={moves} still />
      </div>
      <div className="h-9 space-y-1 text-xs">
        {playerSchema.options.map((player) => (
          <p key={player} className="flex items-center gap-1.5 text-accent">
            {player === 'O' && <span className="sr-only">vs</span>}
            <span aria-hidden>
              <Disc player={player} className="size-3.5" />
            </span>
            <span className="flex-1 truncate text-ink">{player === 'X' ? agent_a : agent_b}</span>
            {isRunning && playerAt(moves.length) === player && <Pulse />}
          </p>
        ))}
      </div>
    </MatchLink>
  );
}

function EmptySlot(): ReactNode {
  return (
    <div aria-hidden className="p-2 pb-13 opacity-15">
      <Board moves={[]} still />
    </div>
  );
}
