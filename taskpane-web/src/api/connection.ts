import { createStore } from "zustand";

const RETRY_MS = 1000;

interface Health {
  /** Something that the user should see to, such as a certificate that is about to end. */
  warning?: string;
}

/** Whether the service answers. While it does not, it is asked again and again. */
export class Connection {
  readonly store = createStore(() => ({ online: true }));
  private returning?: Promise<void>;

  constructor(private readonly baseUrl: string) {}

  /** `fetch`, which also notices that the service has gone. */
  readonly fetch = (request: Request): Promise<Response> =>
    fetch(request).catch((error: unknown) => {
      this.returning ??= this.awaitReturn();
      throw error;
    });

  /** Resolves at once, or when the service is back. */
  restored(): Promise<void> {
    return this.returning ?? Promise.resolve();
  }

  async health(): Promise<Health | undefined> {
    try {
      const response = await fetch(`${this.baseUrl}/health`, { cache: "no-store" });
      return response.ok ? ((await response.json()) as Health) : undefined;
    } catch {
      return undefined;
    }
  }

  private async awaitReturn(): Promise<void> {
    this.store.setState({ online: false });
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    while (!(await this.health()));
    this.returning = undefined;
    this.store.setState({ online: true });
  }
}
