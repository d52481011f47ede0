import { SearchX } from 'lucide-react';
import { EmptyState } from '@/components/ui/empty-state';
import { LinkButton } from '@/components/ui/link-button';

export default function NotFound() {
  const home = <LinkButton href="/">Go to the overview</LinkButton>;
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState icon={SearchX} title="There is no page at this address" action={home} />
    </main>
  );
}
