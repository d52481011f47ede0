'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { toast } from 'sonner';
import { Card } from '@/components/ui/card';
import { Fact, Facts } from '@/components/ui/facts';
import { Form, shownInForm, SubmitButton, TextField } from '@/components/ui/form';
import { PageHeader } from '@/components/ui/page-header';
import { QueryState } from '@/components/ui/query-state';
import { api, client, replacingLogin } from '@/lib/client/api';
import { passwordChange, profile, type PasswordChange } from '@/lib/contracts/team';
import { AccountName, PasswordField } from './password-field';
import { ROLES } from './role-field';
import { leaveFor, signInWith } from './sign-in';
import { useViewer } from './viewer';

function ProfileForm() {
  const { name, email, role } = useViewer();
  const update = useMutation(api.team.account.update.mutationOptions(shownInForm));

  async function save(changes: { name: string }) {
    await update.mutateAsync(changes);
    toast.success('Your name is saved.');
  }

  return (
    <Form schema={profile} onSubmit={save}>
      <Facts>
        <Fact name="Email">{email}</Fact>
        <Fact name="Role">{ROLES[role].label}</Fact>
      </Facts>
      <div className="max-w-sm">
        <TextField name="name" label="Name" autoComplete="name" defaultValue={name} />
      </div>
      <SubmitButton variant="secondary" className="justify-self-start">
        Save name
      </SubmitButton>
    </Form>
  );
}

function PasswordForm() {
  const { email } = useViewer();
  const [timesChanged, setTimesChanged] = useState(0);

  async function change(passwords: PasswordChange) {
    await replacingLogin(async () => {
      await client.team.account.changePassword(passwords);
      // The change has ended this login along with the others.
      await signInWith({ email, password: passwords.newPassword }).catch(() => leaveFor('/sign-in'));
    });
    toast.success('Your password is changed.');
    setTimesChanged(timesChanged + 1);
  }

  return (
    <Form key={timesChanged} schema={passwordChange} onSubmit={change}>
      <AccountName email={email} />
      <div className="grid max-w-sm grid-cols-1 gap-4">
        <PasswordField name="currentPassword" label="Current password" />
        <PasswordField name="newPassword" label="New password" isNew />
      </div>
      <SubmitButton variant="secondary" className="justify-self-start">
        Change password
      </SubmitButton>
    </Form>
  );
}

export function AccountScreen() {
  const { id } = useViewer();
  const account = useQuery(api.team.account.get.queryOptions());
  return (
    <>
      <PageHeader title="Your account" />
      <div className="grid max-w-2xl grid-cols-1 gap-5">
        <Card title="Profile">
          <ProfileForm key={id} />
        </Card>
        <Card title="Password" description="Changing it signs you out of your other browsers.">
          <QueryState query={account}>
            {({ hasPassword }) =>
              hasPassword ? <PasswordForm /> : <p>You use single sign-on, and have no password here.</p>
            }
          </QueryState>
        </Card>
      </div>
    </>
  );
}
