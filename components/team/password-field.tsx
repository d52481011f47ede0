'use client';

import { Eye, EyeOff } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { useFormField } from '@/components/ui/form';
import { Input } from '@/components/ui/input';
import { MIN_PASSWORD_LENGTH } from '@/lib/contracts/team';

const ADVICE = `At least ${MIN_PASSWORD_LENGTH} characters, such as a few random words.`;

export function PasswordField({ name = 'password', label = 'Password', isNew = false }) {
  const { control, error } = useFormField(name);
  const [shown, setShown] = useState(false);
  return (
    <Field label={label} error={error} hint={isNew && !error && ADVICE}>
      <div className="relative">
        <Input
          {...control}
          type={shown ? 'text' : 'password'}
          autoComplete={isNew ? 'new-password' : 'current-password'}
          autoCapitalize="none"
          spellCheck={false}
          className="pr-9"
        />
        <Button
          variant="ghost"
          size="icon"
          aria-label="Show what is typed"
          aria-pressed={shown}
          className="absolute top-0.75 right-0.75"
          onClick={() => setShown(!shown)}
        >
          {shown ? <EyeOff /> : <Eye />}
        </Button>
      </div>
    </Field>
  );
}

/** Tells a password manager whose password the form sets. */
export const AccountName = ({ email }: { email: string }) => (
  <input hidden readOnly autoComplete="username" value={email} />
);
