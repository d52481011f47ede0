export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 text-[0.9375rem] font-semibold tracking-tight">
      <img src="/icon.svg" alt="" className="size-6" />
      Mailslot
    </span>
  );
}
