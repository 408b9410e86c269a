import { Button } from "@fluentui/react-components";
import type { ReactNode } from "react";
import logo from "../../logo.svg";

interface Props {
  title: string;
  action?: ReactNode;
  onRetry?: () => void;
  children?: ReactNode;
}

/** Fills the page while there is no workbook to show. */
export function Splash({ title, action, onRetry, children }: Props) {
  return (
    <main className="splash">
      <img src={logo} alt="" width={48} height={48} />
      <h1>{title}</h1>
      {children && <p className="muted">{children}</p>}
      {action}
      {onRetry && (
        <Button appearance="primary" onClick={onRetry}>
          Try again
        </Button>
      )}
    </main>
  );
}
