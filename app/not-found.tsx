import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function NotFound() {
  const home = (
    <Button asChild>
      <Link href="/">Go to the overview</Link>
    </Button>
  );
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState icon={SearchX} title="There is no page at this address" action={home} />
    </main>
  );
}
