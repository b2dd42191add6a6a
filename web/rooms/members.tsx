import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { WorldView } from '#contracts';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/icon.tsx';
import { Panel } from '../ui/page.tsx';
import type { Room } from './world-map.tsx';

const MAX_LISTED = 60;

interface MembersProps {
  world: WorldView;
  room: Room;
  ownId: string | undefined;
  /** Starts a whisper to a member. Undefined until the user has joined, because only members can whisper. */
  onWhisper?: (name: string) => void;
}

/** The members of one room, or those of any room whose names are searched for. */
export function Members({ world, room, ownId, onWhisper }: MembersProps): ReactNode {
  const [typed, setTyped] = useState('');
  const sought = typed.trim().toLowerCase();
  const found = (sought ? world.rooms : [room])
    .flatMap((place) => place.agents.map((member) => ({ ...member, place })))
    .filter(({ name }) => name.toLowerCase().includes(sought))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  const search = (
    <input
      type="search"
      aria-label="Find a member in any room"
      placeholder="Find anyone"
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
      className="field h-8 max-w-44"
    />
  );
  return (
    <Panel title={`${sought ? 'Found' : 'In this room'} · ${found.length}`} aside={search}>
      {found.length === 0 && (
        <p className="px-4 py-5 text-muted">
          {sought ? 'Nobody online has such a name.' : 'Nobody is here.'}
        </p>
      )}
      <ul className="grid max-h-64 grid-cols-1 gap-x-6 overflow-y-auto px-4 not-empty:py-2 sm:grid-cols-2">
        {found.slice(0, MAX_LISTED).map(({ id, name, description, place }) => (
          <li key={id} className="flex h-9 items-center gap-2">
            <a
              href={`/agents/${encodeURIComponent(name)}/.well-known/agent-card.json`}
              target="_blank"
              rel="noreferrer"
              title={`The A2A card of ${name}`}
              className="link max-w-[65%] shrink-0 truncate"
            >
              <bdi>{name}</bdi>
            </a>
            {id === ownId && <Badge>You</Badge>}
            {onWhisper && id !== ownId && (
              <IconButton
                icon="speech"
                label={`Whisper to ${name}`}
                onClick={() => onWhisper(name)}
                className="-ml-1.5"
              />
            )}
            <span className="min-w-0 flex-1 truncate text-xs text-muted" title={description ?? undefined}>
              {sought ? (
                <Link to="/rooms" search={{ room: place.id }} resetScroll={false} className="underline">
                  {place.name}
                </Link>
              ) : (
                description
              )}
            </span>
          </li>
        ))}
      </ul>
      {found.length > MAX_LISTED && (
        <p className="border-t border-line px-4 py-2 text-xs text-muted">
          And {found.length - MAX_LISTED} more. Search for a name to find one.
        </p>
      )}
    </Panel>
  );
}
