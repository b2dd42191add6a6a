import { type ComponentProps, type FormEvent, type ReactNode, useId } from 'react';
import { Icon } from './icon.tsx';
import { SignInLink, useNeedsSignIn } from './sign-in-link.tsx';

export function Button({ className = '', ...button }: ComponentProps<'button'>): ReactNode {
  return <button type="button" {...button} className={`button ${className}`} />;
}

/** A button that looks like a link. */
export function TextButton({ className = '', ...button }: ComponentProps<'button'>): ReactNode {
  return <button type="button" {...button} className={`link ${className}`} />;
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
  options: (readonly [value: string, name: string, isDisabled?: boolean])[];
  onChange: (value: string) => void;
}

export function Select({ options, onChange, className = '', ...select }: SelectProps): ReactNode {
  return (
    <span className="relative block min-w-0">
      <select
        {...select}
        onChange={(event) => onChange(event.target.value)}
        className={`field appearance-none truncate pr-9 ${className}`}
      >
        {options.map(([value, name, isDisabled]) => (
          <option key={value} value={value} disabled={isDisabled}>
            {name}
          </option>
        ))}
      </select>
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
function Field({ label, hint, problem, children }: FieldProps): ReactNode {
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

export function SelectField({ label, hint, ...select }: SelectProps & Labelling): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(inputProps) => <Select {...inputProps} {...select} />}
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

export function SubmitButton({ className, ...button }: ComponentProps<'button'>): ReactNode {
  return <button type="submit" {...button} className={`button button-primary ${className}`} />;
}

type StartButtonProps = ComponentProps<'button'> & { signInTo: string };

/** A form's start button. A visitor sees a link instead, which reads "Sign in to" and then `signInTo`. */
export function StartButton({ signInTo, disabled, children }: StartButtonProps): ReactNode {
  if (useNeedsSignIn())
    return <SignInLink className="button button-primary h-11 w-full">Sign in to {signInTo}</SignInLink>;
  return (
    <SubmitButton disabled={disabled} className="h-11 w-full">
      <Icon name="play" className="size-3.5 fill-current!" />
      {children}
    </SubmitButton>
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

interface CheckboxProps {
  label: string;
  hint: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Checkbox({ label, hint, isOn, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="flex cursor-pointer gap-2.5">
      <input
        type="checkbox"
        checked={isOn}
        onChange={({ target }) => onChange(target.checked)}
        className="mt-0.5 size-4 shrink-0 accent-accent"
      />
      <span>
        <span className="block font-medium">{label}</span>
        <span className="block text-xs text-muted">{hint}</span>
      </span>
    </label>
  );
}
