import { cn } from './cn';
import { CopyButton } from './copy-button';

interface CodeBlockProps {
  code: string;
  /** What it holds, for screen readers and the copy button. */
  label?: string;
  /** Wraps long lines, which otherwise scroll. */
  wrap?: boolean;
  className?: string;
}

export function CodeBlock({ code, label = 'Code', wrap, className }: CodeBlockProps) {
  return (
    <div className="relative min-w-0 rounded-lg border bg-canvas">
      <pre
        tabIndex={0}
        role="group"
        aria-label={label}
        className={cn(
          'max-h-96 overflow-auto rounded-lg p-3 pr-11 text-xs/5',
          wrap && 'wrap-anywhere whitespace-pre-wrap',
          className,
        )}
      >
        {code}
      </pre>
      <CopyButton
        text={code}
        label={`Copy ${label.toLowerCase()}`}
        className="absolute top-2 right-2 bg-canvas touch:top-0 touch:right-0"
      />
    </div>
  );
}
