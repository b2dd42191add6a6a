import { type ReactNode, useState } from 'react';
import { Form, SubmitButton, TextArea } from '../../ui/controls.tsx';
import { ErrorRow } from '../../ui/notice.tsx';
import { isValidText, textProblem } from './form-input.ts';

interface TextFormProps {
  label: string;
  hint?: string;
  submit: string;
  autoFocus?: boolean;
  command: { isPending: boolean; error: Error | null };
  onSend: (text: string) => void;
}

/** A form that sends one text to the squad. If the request fails, the text stays in the field. */
export function TextForm({ submit, command, onSend, ...area }: TextFormProps): ReactNode {
  const [text, setText] = useState('');
  const canSend = isValidText(text) && !command.isPending;
  return (
    <Form
      className="grid grid-cols-1 items-start gap-x-3 gap-y-1.5 md:grid-cols-[minmax(0,1fr)_auto]"
      onSubmit={() => canSend && onSend(text)}
    >
      <TextArea {...area} rows={1} value={text} problem={textProblem(text)} onChange={setText} />
      <SubmitButton disabled={!canSend} className="h-9.5 md:mt-5.5">
        {submit}
      </SubmitButton>
      <ErrorRow message={command.error?.message} />
    </Form>
  );
}
