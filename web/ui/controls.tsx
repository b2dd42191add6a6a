import { type ComponentProps, type FormEvent, type ReactNode, useId } from 'react';
import { Icon } from './icon.tsx';

export function Button({ className = '', ...button }: ComponentProps<'button'>): ReactNode {
  return <button type="button" {...button} className={`button ${className}`} />;
}

/** A form that calls `onSubmit` instead of loading a page. */
export function Form({ onSubmit, ...form }: ComponentProps<'form'> & { onSubmit: () => void }): ReactNode {
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onSubmit();
  };
  return <form {...form} onSubmit={submit} />;
}

interface SelectProps extends Omit<ComponentProps<'select'>, 'onChange'> {
  onChange: (value: string) => void;
}

export function Select({ onChange, className = '', ...select }: SelectProps): ReactNode {
  return (
    <span className="relative block min-w-0">
      <select
        {...select}
        onChange={(event) => onChange(event.target.value)}
        className={`field appearance-none truncate pr-9 ${className}`}
      />
      <Icon
        name="down"
        className="pointer-events-none absolute top-1/2 right-3 size-4 -translate-y-1/2 text-muted"
      />
    </span>
  );
}

interface Labelling {
  label: string;
  hint?: ReactNode;
  problem?: string;
}

interface FieldProps extends Labelling {
  children: (inputProps: { id: string; 'aria-invalid': boolean; 'aria-describedby': string }) => ReactNode;
}

/** A form control with a label above and a hint below. A validation problem replaces the hint. */
export function Field({ label, hint, problem, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="caption block">
        {label}
      </label>
      {children({ id, 'aria-invalid': problem !== undefined, 'aria-describedby': `${id}-note` })}
      <p id={`${id}-note`} aria-live="polite" className={`text-xs ${problem ? 'text-bad' : 'text-muted'}`}>
        {problem ?? hint}
      </p>
    </div>
  );
}

type TextProps<Tag extends 'input' | 'textarea'> = Omit<ComponentProps<Tag>, 'onChange'> &
  Labelling & { onChange: (value: string) => void };

export function TextField({ label, hint, problem, onChange, ...input }: TextProps<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint} problem={problem}>
      {(inputProps) => (
        <input
          autoComplete="off"
          {...input}
          {...inputProps}
          onChange={(event) => onChange(event.target.value)}
          className="field"
        />
      )}
    </Field>
  );
}

/** A text area that grows with its text. Ctrl+Enter or ⌘+Enter submits its form. */
export function TextArea({ label, hint, problem, onChange, ...area }: TextProps<'textarea'>): ReactNode {
  return (
    <Field label={label} hint={hint} problem={problem}>
      {(inputProps) => (
        <textarea
          {...area}
          {...inputProps}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
            if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
          }}
          style={{ minHeight: `calc(${area.rows ?? 2}lh + 1.125rem)` }}
          className="field field-sizing-content block h-auto max-h-96 py-2"
        />
      )}
    </Field>
  );
}

export function StartButton({ disabled, children }: { disabled: boolean; children: ReactNode }): ReactNode {
  return (
    <button type="submit" disabled={disabled} className="button button-primary button-wide">
      <Icon name="play" className="size-3.5 fill-current!" />
      {children}
    </button>
  );
}

interface DisclosureProps {
  onToggle?: (isOpen: boolean) => void;
  label: string;
  open?: boolean;
  children: ReactNode;
}

export function Disclosure({ label, open, onToggle, children }: DisclosureProps): ReactNode {
  return (
    <details open={open} onToggle={(event) => onToggle?.(event.currentTarget.open)} className="group">
      <summary className="caption flex w-fit list-none items-center gap-1 rounded-sm py-1 hover:text-ink">
        <Icon name="next" className="size-3 group-open:rotate-90" />
        {label}
      </summary>
      <div className="mt-1">{children}</div>
    </details>
  );
}

interface SwitchProps {
  label: string;
  isOn: boolean;
  onToggle: () => void;
}

export function Switch({ label, isOn, onToggle }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={isOn}
      aria-label={label}
      title={label}
      onClick={onToggle}
      className={`h-6 w-10 shrink-0 rounded-full p-0.75 motion-safe:transition-colors ${isOn ? 'bg-accent' : 'bg-muted/70'}`}
    >
      <span
        className={`block size-4.5 rounded-full bg-surface motion-safe:transition-transform ${isOn ? 'translate-x-4' : ''}`}
      />
    </button>
  );
}
