import { Link } from '@tanstack/react-router';
import { type CSSProperties, type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { counted, type WorldView } from '#contracts';
import { Icon } from '../ui/icon.tsx';
import { type Layout, layOut, type Spot } from './layout.ts';

export type Room = WorldView['rooms'][number];

const NAMES_ON_A_ROOM = 6;
const PILL =
  'flex h-4.5 min-w-4.5 items-center justify-center rounded-full px-1 text-[0.6875rem] font-semibold tabular-nums';
const ARROWS: Record<string, Spot> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

interface WorldMapProps {
  world: WorldView;
  selectedId: string;
  /** The rooms that have had a message since the user last viewed them. */
  unread: ReadonlySet<string>;
}

/** The rooms, as a plain list on a phone and as a map on wider screens. */
export function WorldMap({ world, selectedId, unread }: WorldMapProps): ReactNode {
  const layout = useMemo(() => layOut(world), [world]);
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const room = frame.current?.querySelector(`[data-room="${CSS.escape(selectedId)}"]`);
    if (frame.current && room) bringIntoView(room, frame.current);
  }, [selectedId]);
  return (
    <nav ref={frame} aria-label="Rooms" className="max-h-104 overflow-auto p-2 md:max-h-126">
      <div
        style={{ '--columns': layout.columns, '--rows': layout.rows } as CSSProperties}
        className="relative mx-auto md:max-w-[calc(var(--columns)*14rem)] md:min-w-[calc(var(--columns)*7.25rem)]"
      >
        <Passages layout={layout} selectedId={selectedId} />
        <ul className="relative grid grid-cols-2 md:grid-cols-[repeat(var(--columns),minmax(0,1fr))] md:grid-rows-[repeat(var(--rows),6rem)]">
          {world.rooms.map((room) => {
            const { x = 0, y = 0 } = layout.spots.get(room.id) ?? {};
            return (
              <li
                key={room.id}
                style={{ '--cell': `${y + 1} / ${x + 1}` } as CSSProperties}
                className="min-w-0 p-1 md:px-2 md:py-2.5 md:[grid-area:var(--cell)]"
              >
                <RoomTile room={room} isSelected={room.id === selectedId} isUnread={unread.has(room.id)} />
              </li>
            );
          })}
        </ul>
      </div>
    </nav>
  );
}

function RoomTile(props: { room: Room; isSelected: boolean; isUnread: boolean }): ReactNode {
  const { room, isSelected, isUnread } = props;
  const count = room.agents.length;
  const resting = count > 0 ? 'border-edge bg-surface' : 'border-line bg-page text-muted';
  return (
    <Link
      to="/rooms"
      search={{ room: room.id }}
      resetScroll={false}
      data-room={room.id}
      aria-current={isSelected ? 'page' : undefined}
      title={room.name}
      onKeyDown={followArrow}
      className={`relative flex h-11.5 flex-col justify-center rounded-lg border px-2 motion-safe:transition-colors md:h-full md:px-1 md:text-center ${isSelected ? 'border-accent bg-surface ring-1 ring-accent' : `${resting} hover:border-muted`}`}
    >
      <span
        className={`line-clamp-1 text-[0.8125rem]/4 font-semibold wrap-anywhere md:line-clamp-2 ${isSelected ? 'text-accent' : ''}`}
      >
        {room.name.replace(/^the /i, '')}
      </span>
      <span aria-hidden="true" className="absolute -top-1.5 -right-1 flex gap-0.5 md:-top-2.5 md:-right-2">
        {isUnread && (
          <span className={`${PILL} bg-surface text-accent ring-1 ring-accent ring-inset`}>
            <Icon name="speech" className="size-3" />
          </span>
        )}
        {count > 0 && <span className={`${PILL} bg-accent text-on-accent`}>{count}</span>}
      </span>
      <span className="sr-only">
        , {counted(count, 'member')}
        {isUnread && ', new messages'}.{' '}
      </span>
      <span className="line-clamp-1 text-xs text-muted wrap-anywhere not-empty:mt-0.5 md:line-clamp-2">
        {room.agents.slice(0, NAMES_ON_A_ROOM).map(({ id, name }, index) => (
          <span key={id}>
            {index > 0 && ', '}
            <bdi>{name}</bdi>
          </span>
        ))}
        {count > NAMES_ON_A_ROOM && '…'}
      </span>
    </Link>
  );
}

function Passages({ layout, selectedId }: { layout: Layout; selectedId: string }): ReactNode {
  const { columns, rows, spots, passages } = layout;
  return (
    <svg
      aria-hidden="true"
      viewBox={`-0.5 -0.5 ${columns} ${rows}`}
      preserveAspectRatio="none"
      className="absolute size-full fill-none max-md:hidden"
    >
      {passages.map(({ from, to, matchesCompass }) => (
        <path
          key={JSON.stringify([from, to])}
          d={pathBetween(spots.get(from), spots.get(to))}
          vectorEffect="non-scaling-stroke"
          strokeWidth={2}
          strokeDasharray={matchesCompass ? undefined : '3 3'}
          className={from === selectedId || to === selectedId ? 'stroke-accent' : 'stroke-muted/60'}
        />
      ))}
    </svg>
  );
}

/** The SVG path of a passage between two rooms. A long one is curved, so it does not seem to end at a room that it passes. */
function pathBetween(a: Spot = { x: 0, y: 0 }, b: Spot = a): string {
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const bow = length < 2 ? 0 : 0.95 / length;
  const control = `${(a.x + b.x) / 2 + (b.y - a.y) * bow} ${(a.y + b.y) / 2 - (b.x - a.x) * bow}`;
  return `M${a.x} ${a.y}Q${control} ${b.x} ${b.y}`;
}

/** Moves the focus to the nearest room in the arrow key's direction. It uses screen positions, so it works for map and list. */
function followArrow(event: KeyboardEvent<HTMLElement>): void {
  const arrow = ARROWS[event.key];
  if (!arrow || event.altKey || event.metaKey) return;
  event.preventDefault();
  const here = event.currentTarget.getBoundingClientRect();
  const rooms = event.currentTarget.closest('ul')?.querySelectorAll('a') ?? [];
  const ahead = [...rooms].flatMap((room) => {
    const { x, y } = room.getBoundingClientRect();
    const along = (x - here.x) * arrow.x + (y - here.y) * arrow.y;
    const across = Math.abs((x - here.x) * arrow.y + (y - here.y) * arrow.x);
    return along > 1 ? [{ room, distance: along + 3 * across }] : [];
  });
  ahead.sort((a, b) => a.distance - b.distance)[0]?.room.focus();
}

/** Scrolls the map until the room is visible. `scrollIntoView` would scroll the page too. */
function bringIntoView(room: Element, frame: Element): void {
  const [inner, outer] = [room.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right)
    frame.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    frame.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}
