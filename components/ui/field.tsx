'use client';

import { createContext, use, useId, type ReactNode } from 'react';
import { cn } from './cn';

const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

/** The attributes that tie a control to the Field around it. */
export const useFieldProps = () => use(FieldContext);

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  /** Puts the control before its label, for a Checkbox or a Switch. */
  inline?: boolean;
  hideLabel?: boolean;
  className?: string;
  children: ReactNode;
}

/** Labels the one control inside it. */
export function Field({ label, hint, error, inline, hideLabel, className, children }: FieldProps) {
  const id = useId();
  const describedBy = [hint && `${id}-hint`, error && `${id}-error`].filter(Boolean).join(' ') || undefined;
  return (
    <FieldContext value={{ id, 'aria-describedby': describedBy, 'aria-invalid': error ? true : undefined }}>
      <div
        className={cn(
          'grid min-w-0 content-start',
          inline ? 'grid-cols-[auto_1fr] items-center gap-x-2.5 gap-y-0.5 [&>p]:col-start-2' : 'grid-cols-1 gap-1.5',
          className,
        )}
      >
        {inline && children}
        <label htmlFor={id} className={hideLabel ? 'sr-only' : 'font-medium'}>
          {label}
        </label>
        {!inline && children}
        {error && (
          <p id={`${id}-error`} role="alert" className="text-xs text-danger">
            {error}
          </p>
        )}
        {hint && (
          <p id={`${id}-hint`} className="text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
    </FieldContext>
  );
}
