import Link from 'next/link';
import { Button, type ButtonProps } from './button';

export function LinkButton({ href, children, ...button }: ButtonProps & { href: string }) {
  return (
    <Button asChild {...button}>
      <Link href={href} prefetch={false}>
        {children}
      </Link>
    </Button>
  );
}
