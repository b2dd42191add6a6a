import { type ReactNode, useState } from 'react';
import { TextButton } from '../../ui/controls.tsx';

const FOLDED_CHARS = 700;
const FOLDED_LINES = 10;

/** Plain text that is collapsed if it is long. */
export function LongText({ text, className = '' }: { text: string; className?: string }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const start = text.slice(0, FOLDED_CHARS).split('\n', FOLDED_LINES).join('\n');
  const isLong = start.length < text.trimEnd().length;
  return (
    <div>
      <p className={`whitespace-pre-wrap wrap-anywhere ${className}`}>
        {isLong && !isOpen ? `${start.trimEnd()}…` : text}
      </p>
      {isLong && (
        <TextButton aria-expanded={isOpen} className="mt-1" onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </TextButton>
      )}
    </div>
  );
}
