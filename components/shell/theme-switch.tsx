'use client';

import { Check, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';

const themes = [
  { value: 'system', label: 'Same as the system', Icon: Monitor },
  { value: 'light', label: 'Light', Icon: Sun },
  { value: 'dark', label: 'Dark', Icon: Moon },
];

export function ThemeSwitch() {
  const { theme, setTheme } = useTheme();
  const trigger = (
    <Button variant="ghost" size="icon" aria-label="Theme">
      <Sun className="dark:hidden" />
      <Moon className="not-dark:hidden" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {themes.map(({ value, label, Icon }) => (
        <MenuItem key={value} role="menuitemradio" aria-checked={theme === value} onSelect={() => setTheme(value)}>
          <Icon /> {label} {theme === value && <Check className="ml-auto" />}
        </MenuItem>
      ))}
    </Menu>
  );
}
