'use client';

import { Form, SubmitButton, TextField } from '@/components/ui/form';
import { client } from '@/lib/client/api';
import { acceptance, type Acceptance } from '@/lib/contracts/team';
import { AccountName, PasswordField } from './password-field';
import { enterWith } from './sign-in';

interface InvitationFormProps {
  token: string;
  email: string;
  name: string;
  isReset: boolean;
}

export function InvitationForm({ token, email, name, isReset }: InvitationFormProps) {
  const isPlaceholder = email.startsWith(`${name}@`);

  async function accept(values: Acceptance) {
    await client.team.acceptInvitation(values);
    await enterWith({ email, password: values.password });
  }

  return (
    <Form schema={acceptance} defaults={{ token }} onSubmit={accept}>
      {!isReset && (
        <TextField name="name" label="Your name" autoComplete="name" defaultValue={isPlaceholder ? '' : name} />
      )}
      <AccountName email={email} />
      <PasswordField isNew label={isReset ? 'New password' : 'Password'} />
      <SubmitButton>{isReset ? 'Set password' : 'Join the team'}</SubmitButton>
    </Form>
  );
}
