/** What a key or a click does. A promise holds later input back, and `false` says that it failed. */
export type Outcome = Promise<boolean> | undefined;

/**
 * Keeps keys and clicks in order while one of them waits for the service, so that Ctrl+Down, 5,
 * Enter puts the 5 at the foot of the column however fast it is typed. After a failure the rest
 * is dropped, as it was meant for a sheet that did not come about.
 */
export class InputQueue {
  private readonly waiting: (() => unknown)[] = [];
  private blocked = false;

  get isBlocked(): boolean {
    return this.blocked;
  }

  get hasBacklog(): boolean {
    return this.waiting.length > 0;
  }

  run(input: () => unknown): void {
    if (this.blocked) {
      this.waiting.push(input);
      return;
    }
    const outcome = input();
    if (!(outcome instanceof Promise)) return;
    this.blocked = true;
    void outcome.then((succeeded) => {
      this.blocked = false;
      for (const next of this.waiting.splice(0)) if (succeeded !== false) this.run(next);
    });
  }
}
