'use client';

import { useState } from 'react';
import { EmailField, Form, SubmitButton } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { credentials, type Credentials } from '@/lib/contracts/sign-in';
import { PasswordField } from './password-field';
import { leaveFor, signInWith } from './sign-in';
import { SsoButton, type Sso } from './sso-button';

interface SignInFormProps {
  next: string;
  /** Why single sign-on has just led back here. */
  problem?: string;
  sso?: Sso;
}

export function SignInForm({ next, problem, sso }: SignInFormProps) {
  const [hasTried, setHasTried] = useState(false);

  async function submit(given: Credentials) {
    setHasTried(true);
    await signInWith(given);
    await leaveFor(next);
  }

  return (
    <>
      {problem && !hasTried && <Notice tone="danger">{problem}</Notice>}
      {sso && <SsoButton {...sso} next={next} />}
      <Form schema={credentials} onSubmit={submit}>
        <EmailField autoComplete="username" autoFocus={!sso} />
        <PasswordField />
        <SubmitButton>Sign in</SubmitButton>
      </Form>
    </>
  );
}
