import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { client } from '@/lib/client/api';
import { isTestReceiver, TEST_RECEIVER } from '@/lib/contracts/webhook-fields';
import { TEST_ADDRESS, TEST_SENDER, testEmail } from './test-email';

const QUERY_KEY = ['test inbox'];

/** Short, so that a delivery can be watched from its first attempt to its last. */
const RETRY_SCHEDULE = [2, 3];

async function findTestReceiver(cursor?: string) {
  do {
    const page = await client.webhooks.list({ limit: 200, cursor });
    const found = page.data.find(({ url }) => isTestReceiver(url));
    if (found) return found;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** The guide keeps no state of its own: where it stands is read from the API, so a reload loses nothing. */
async function readTestInbox() {
  const webhook = await findTestReceiver();
  const [routes, deliveries] = await Promise.all([
    webhook && client.routes.list({ q: TEST_ADDRESS, webhookId: webhook.id }),
    webhook && client.deliveries.list({ webhookId: webhook.id, limit: 20 }),
  ]);
  return {
    webhook,
    route: routes?.data.find(({ recipient }) => recipient === TEST_ADDRESS),
    deliveries: deliveries?.data ?? [],
    isFailing: webhook?.url === TEST_RECEIVER.failing,
  };
}
export type TestInbox = Awaited<ReturnType<typeof readTestInbox>>;

export const useTestInbox = () => useQuery({ queryKey: QUERY_KEY, queryFn: readTestInbox, refetchInterval: 1000 });

/** Stays pending until the page shows the result, so that a second click cannot repeat it. */
export function useGuideAction<Input = void>(act: (input: Input) => Promise<unknown>) {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (input: Input) => act(input).then(() => queryClient.refetchQueries({ queryKey: QUERY_KEY })),
  });
}

export async function createTestInbox({ webhook }: TestInbox) {
  const settings = { name: 'Test receiver', url: TEST_RECEIVER.working, retrySchedule: RETRY_SCHEDULE };
  const { id: webhookId } = webhook ?? (await client.webhooks.create(settings));
  await client.routes.create({
    name: 'Test inbox',
    recipient: TEST_ADDRESS,
    actions: [{ type: 'webhook', webhookId }],
  });
}

export async function setFailing({ webhook, isFailing }: TestInbox, failing: boolean) {
  if (!webhook || failing === isFailing) return;
  await client.webhooks.update({ id: webhook.id, url: failing ? TEST_RECEIVER.failing : TEST_RECEIVER.working });
}

export async function sendTestEmail(inbox: TestInbox, { failing }: { failing: boolean }) {
  await setFailing(inbox, failing);
  const body = failing
    ? testEmail('Sent during an outage', 'The test receiver was switched to fail when this email arrived.')
    : testEmail('Hello from Mailslot', 'This email was stored, checked, routed and delivered like any other.');
  const { id } = await client.emails.import({ query: { to: TEST_ADDRESS, from: TEST_SENDER }, body });
  // It has no delivery to show until it has been read, which can wait some seconds for DNS.
  for (let polls = 0; polls < 40 && (await client.emails.get({ id })).status === 'processing'; polls++) {
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

export async function removeTestInbox({ webhook, route }: TestInbox) {
  if (route) await client.routes.delete({ id: route.id });
  if (webhook) await client.webhooks.delete({ id: webhook.id });
}
