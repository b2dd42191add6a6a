import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { RosterEntry } from '#contracts';
import { KIND_NAMES } from '../ui/format.ts';

interface AgentChoicesProps {
  agents: RosterEntry[];
  ticked: string[];
  onChange: (ids: string[]) => void;
}

export function AgentChoices({ agents, ticked, onChange }: AgentChoicesProps): ReactNode {
  const absent = agents.filter(({ available }) => !available).map(({ id }) => id);
  return (
    <fieldset className="min-w-0">
      <legend className="caption mb-1.5">Agents</legend>
      <div className="grid grid-cols-2 gap-2">
        {agents
          .filter(({ available }) => available)
          .map(({ id, kind, description }) => (
            <label
              key={id}
              title={description}
              className="flex cursor-pointer items-center gap-2.5 rounded-lg border border-line px-2.5 py-1.5 motion-safe:transition-colors hover:border-edge has-checked:border-accent has-checked:bg-accent/8"
            >
              <input
                type="checkbox"
                checked={ticked.includes(id)}
                onChange={({ target }) =>
                  onChange(target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))
                }
                className="size-4 shrink-0 accent-accent"
              />
              <span className="min-w-0">
                <span className="block font-semibold wrap-anywhere">{id}</span>
                <span className="block text-xs text-muted">{KIND_NAMES[kind]}</span>
              </span>
            </label>
          ))}
      </div>
      {absent.length > 0 && (
        <p className="mt-2 text-xs text-muted wrap-anywhere">
          {absent.join(', ')} cannot play.{' '}
          <Link to="/roster" className="link underline">
            See why
          </Link>
        </p>
      )}
    </fieldset>
  );
}
