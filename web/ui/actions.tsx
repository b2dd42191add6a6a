/** The buttons and forms that control a running tournament or mission. */
import { type ReactNode, useRef, useState } from 'react';
import { Button } from './controls.tsx';
import { Icon } from './icon.tsx';

export function PauseButton({ isPaused, onClick }: { isPaused: boolean; onClick: () => void }): ReactNode {
  return (
    <Button className={isPaused ? 'button-primary' : ''} onClick={onClick}>
      <Icon name={isPaused ? 'play' : 'pause'} className="size-3.5" />
      {isPaused ? 'Resume' : 'Pause'}
    </Button>
  );
}

interface Drawers<Name> {
  shown: Name | null;
  show: (name: Name) => void;
  /** Closes the drawer, and returns the focus to the button that opened it. */
  close: () => void;
  opener: (name: Name, label: string) => ReactNode;
}

/** Drawers are forms that open below a row of buttons. At most one is open at a time. */
export function useDrawers<Name extends string>(onChange?: () => void): Drawers<Name> {
  const [shown, setShown] = useState<Name | null>(null);
  const openedBy = useRef<Element>(null);
  const show = (name: Name | null): void => {
    if (name) openedBy.current = document.activeElement;
    else if (openedBy.current instanceof HTMLElement) openedBy.current.focus();
    onChange?.();
    setShown(name);
  };
  const opener = (name: Name, label: string): ReactNode => (
    <Button
      aria-expanded={shown === name}
      className="aria-expanded:bg-sunken"
      onClick={() => show(shown === name ? null : name)}
    >
      {label}
    </Button>
  );
  return { shown, show, close: () => show(null), opener };
}

export function Drawer({ onClose, children }: { onClose: () => void; children: ReactNode }): ReactNode {
  return (
    <fieldset className="card w-full min-w-0 p-4" onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      {children}
    </fieldset>
  );
}

interface ConfirmProps {
  label: string;
  isPending: boolean;
  onConfirm: () => void;
  onKeep: () => void;
  /** The text that explains what confirming will do. */
  children: ReactNode;
}

export function Confirm({ label, isPending, onConfirm, onKeep, children }: ConfirmProps): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <p role="alert" className="grow basis-72">
        {children}
      </p>
      <Button onClick={onKeep}>Keep it</Button>
      <Button disabled={isPending} className="border-bad text-bad" onClick={onConfirm}>
        {label}
      </Button>
    </div>
  );
}
