import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { api } from '@/lib/client/api';
import { BODY_FILE } from '@/lib/contracts/attempts';

/** A browser may read the address some time after the click. */
const KEPT_MS = 60_000;

function save(file: Blob) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: BODY_FILE }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** Not a link: only making the whole body shows whether it is what was sent, and a link could not say why it failed. */
export function DownloadBodyButton({ deliveryId, attempt }: { deliveryId: string; attempt: number }) {
  const download = useMutation(api.deliveries.body.mutationOptions({ onSuccess: ({ body }) => save(body as Blob) }));
  return (
    <Button size="sm" loading={download.isPending} onClick={() => download.mutate({ id: deliveryId, attempt })}>
      <Download /> Download the body
    </Button>
  );
}
