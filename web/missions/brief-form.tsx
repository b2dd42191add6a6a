import { type ReactNode, useState } from 'react';
import { Form, TextArea } from '../ui/controls.tsx';
import { ErrorRow } from '../ui/notice.tsx';
import { briefProblem, isBrief } from './terms.ts';

interface BriefFormProps {
  label: string;
  hint?: string;
  submit: string;
  autoFocus?: boolean;
  command: { isPending: boolean; error: Error | null };
  onSend: (text: string) => void;
}

/** Sends one text to the squad. A refusal leaves the text where it is. */
export function BriefForm({ submit, command, onSend, ...area }: BriefFormProps): ReactNode {
  const [text, setText] = useState('');
  const canSend = isBrief(text) && !command.isPending;
  return (
    <Form
      className="grid grid-cols-1 items-start gap-x-3 gap-y-1.5 md:grid-cols-[minmax(0,1fr)_auto]"
      onSubmit={() => canSend && onSend(text)}
    >
      <TextArea {...area} rows={1} value={text} problem={briefProblem(text)} onChange={setText} />
      <button type="submit" disabled={!canSend} className="button button-primary h-9.5 md:mt-5.5">
        {submit}
      </button>
      <ErrorRow message={command.error?.message} />
    </Form>
  );
}
