'use client';

import { EmailField, Form, SubmitButton, TextField } from '@/components/ui/form';
import { client } from '@/lib/client/api';
import { firstAdmin, type FirstAdmin } from '@/lib/contracts/team';
import { PasswordField } from './password-field';
import { enterWith } from './sign-in';

async function create(admin: FirstAdmin) {
  await client.team.setup(admin);
  await enterWith(admin);
}

export function SetupForm({ token }: { token: string }) {
  return (
    <Form schema={firstAdmin} defaults={{ token }} onSubmit={create}>
      <TextField name="name" label="Your name" autoComplete="name" autoFocus />
      <EmailField autoComplete="username" />
      <PasswordField isNew />
      <SubmitButton>Create account</SubmitButton>
    </Form>
  );
}
