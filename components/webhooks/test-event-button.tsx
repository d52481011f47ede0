import { useMutation } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { AttemptDetails } from '@/components/deliveries/attempt-details';
import { Button } from '@/components/ui/button';
import { Drawer } from '@/components/ui/dialog';
import { api } from '@/lib/client/api';

export function TestEventButton({ id }: { id: string }) {
  const test = useMutation(api.webhooks.test.mutationOptions());
  return (
    <>
      <Button loading={test.isPending} onClick={() => test.mutate({ id })}>
        <Send /> Send a test event
      </Button>
      <Drawer
        open={test.isSuccess}
        onOpenChange={test.reset}
        title="Test event"
        description="A sample email, sent once. It is not retried. A success ends an outage; a failure does not start one."
      >
        {test.data && <AttemptDetails attempt={test.data} />}
      </Drawer>
    </>
  );
}
